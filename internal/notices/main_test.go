package main

import (
	"os"
	"strings"
	"testing"
)

func TestNoticeIsCurrent(t *testing.T) {
	want, err := notices("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, words := range []string{"pkg/dataset/CREDITS.md", "gonum.org/v1/gonum/LICENSE", "SIL OPEN FONT LICENSE", "janpfeifer/gonb"} {
		if !strings.Contains(want, words) {
			t.Errorf("the notices leave out %s", words)
		}
	}
	if got, _ := os.ReadFile("../../NOTICE"); string(got) != want {
		t.Error(`NOTICE is out of date: run "go run ./internal/notices"`)
	}
}
