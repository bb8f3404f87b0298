package export

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// isNamed reports whether a name from a download can be that of the person in a row.
func (s *sheet) isNamed(r row, name string, inGroups bool) bool {
	if s.product == Moodle && sameName(name, strings.TrimRight(r.text(s.id), "0123456789")) {
		return true // "Participant", under blind marking
	}
	if s.name < 0 {
		return !inGroups // a blind worksheet has no names
	}
	return sameName(name, s.nameOf(r))
}

func (s *sheet) nameOf(r row) string {
	if first := s.header.find("firstname"); first >= 0 {
		return r.text(s.name) + ", " + r.text(first)
	}
	return r.text(s.name)
}

// sameName reports whether a name in a file's name is made of a person's names, or holds them all.
// The services change their order, case and punctuation, and some drop accents or whole letters.
func sameName(inFile, person string) bool {
	for _, plain := range []func(string) string{unaccented, asciiOnly} {
		rest, words := strings.Join(wordsOf(plain(inFile)), ""), wordsOf(plain(person))
		slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
		found := 0
		for _, word := range words {
			if before, after, ok := strings.Cut(rest, word); ok {
				rest, found = before+" "+after, found+1
			}
		}
		if found > 0 && strings.TrimSpace(rest) == "" || found > 1 && found == len(words) && len(words[0]) > 2 {
			return true
		}
	}
	return false
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// decoded reads a cell that a spreadsheet saved in Windows's Western encoding, and composes its accents.
func decoded(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte has a meaning
	}
	return norm.NFC.String(text)
}

func without(text string, drop func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if drop(r) {
			return -1
		}
		return r
	}, text)
}

func unaccented(name string) string {
	return without(norm.NFD.String(decoded(name)), func(r rune) bool { return unicode.Is(unicode.Mn, r) })
}

func asciiOnly(name string) string {
	return without(decoded(name), func(r rune) bool { return r > unicode.MaxASCII })
}

// groupKey returns what is left of a group's name in the name of its file.
func groupKey(product Product, name string) string {
	if name = strings.ToLower(decoded(name)); product == Canvas {
		return strings.Join(wordsOf(name), "")
	}
	return without(strings.ReplaceAll(name, "amp;", ""), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("_&<>\"`|':\\/?*", r)
	})
}
