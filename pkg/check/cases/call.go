package cases

import (
	"reflect"

	"github.com/cribbook/crib/pkg/check"
)

// Inputs holds a case's variables by name: the parameters, and whatever the other arguments are made from.
type Inputs map[string]Value

// Read sets the variable that pointer points to, if the case has one of this name.
func (in Inputs) Read(name string, pointer any) {
	if value, ok := in[name]; ok {
		read(value.words(), reflect.ValueOf(pointer).Elem())
	}
}

// Write records the variable that pointer points to.
func (in Inputs) Write(name string, pointer any) { in[name] = valueOf(reflect.ValueOf(pointer).Elem()) }

// A Function says how an exercise's function is called.
type Function struct {
	Params []string
	// Make returns the arguments that cannot be recorded, such as functions, by name. It may be nil.
	Make func(Inputs) map[string]any
}

// An Output is what one call did.
type Output struct {
	Results []Value  `json:",omitempty"`
	Panic   string   `json:",omitempty"` // the message, if there are no results
	Changed []string `json:",omitempty"` // the parameters that it did not leave as it found them
}

// Call calls the answer on arguments of its own, made from the inputs.
func (f Function) Call(answer any, in Inputs) (out Output) {
	var made map[string]any
	if f.Make != nil {
		made = f.Make(in)
	}
	function := reflect.ValueOf(answer)
	args, before := make([]reflect.Value, len(f.Params)), make([]Value, len(f.Params))
	for i, name := range f.Params {
		args[i] = reflect.New(function.Type().In(i)).Elem()
		if value := made[name]; value != nil {
			args[i].Set(reflect.ValueOf(value))
		} else {
			in.Read(name, args[i].Addr().Interface())
		}
		before[i] = valueOf(args[i])
	}
	err := check.Try(func() {
		for _, result := range function.Call(args) {
			out.Results = append(out.Results, valueOf(result))
		}
		for i, name := range f.Params {
			if valueOf(args[i]) != before[i] {
				out.Changed = append(out.Changed, name)
			}
		}
	})
	if err != nil {
		return Output{Panic: err.Error()}
	}
	return out
}

// CallEach calls the answer on each of the inputs.
func (f Function) CallEach(answer any, inputs []Inputs) (outputs []Output) {
	for _, in := range inputs {
		outputs = append(outputs, f.Call(answer, in))
	}
	return outputs
}
