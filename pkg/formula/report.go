package formula

// A Verdict says what became of a relation. Its text is the word that users see.
type Verdict string

// The four verdicts.
const (
	Holds     Verdict = "holds"     // true on every instance, in general or in a case
	Fails     Verdict = "fails"     // read in full, and false under every reasonable reading
	Defines   Verdict = "defines"   // introduces a symbol, which later lines may use
	Unchecked Verdict = "unchecked" // anything else; Why says what it would take
)

// A Span is the bytes text[Start:End] of the text that was checked.
type Span struct{ Start, End int }

// A Relation is one sign, such as = or \le, with its two sides and its verdict.
// The chain a = b \le c is two relations.
//
// Why, Case and Reading are plain words, with any mathematics between dollar
// signs. They quote the writer, so a page must escape them.
type Relation struct {
	Verdict Verdict
	Line    int // of the sign, from 1

	Left, Sign, Right string // LaTeX, as it was written

	At      Span // the sign
	RightAt Span // the right side
	RowEnd  int  // just after the last thing written on the row where the right side ends, before any \\
	Formula Span // the enclosing formula, with its dollar signs or its \begin and \end
	Display bool // whether that formula is set on lines of its own

	Reason  string // the writer's words at the end of the row, as in && \text{the chain rule}
	Comment string // the % comments on the row, without the %

	Why       string // one sentence, complete in itself, for every verdict
	Case      string // the named case or the condition in which it holds; empty if it holds in general
	Reading   string // how it was read, where the first reading was not the one taken
	Instances int    // how many instances were compared

	// These are set only if the relation fails.
	Counterexample *Counterexample // nil if the shapes do not fit, so that a side has no value
	Suggestion     *Suggestion     // nil if no small edit makes it hold
	// Fingerprint is the same for two relations that get the same quantity
	// wrong in the same way, however they are spelled, if they were checked
	// after the same let blocks.
	Fingerprint string

	// Follows is the line of an earlier slip that this relation merely carries
	// on, or 0. Such a relation is Unchecked, so that one slip gets one cross.
	Follows int
}

// A Counterexample is the smallest instance found on which a relation is false.
// Values are plain text: 2.5, a column (1, -2), or a matrix [1, 0; 0, 1].
type Counterexample struct {
	Values      []Binding
	Left, Right string
}

// A Binding is the value of a symbol, which is LaTeX in the writer's spelling.
type Binding struct{ Symbol, Value string }

// A Suggestion is a small edit that was checked, and makes a relation hold.
type Suggestion struct {
	Edit        string // in words: "change the sign before $\lambda K$"
	Left, Right string // both sides after the edit, in LaTeX
}

// A Let is a let block, ready to be shown as a table of notation.
type Let struct {
	Line  int
	At    Span // the whole block, with its fences
	Items []Item
}

// An Item is one line of a let block. Symbols, Kind and Words are Markdown, and
// are all that a reader should see: they leave out what the author has hidden.
type Item struct {
	Line    int
	At      Span
	Symbols string // "$\mathbf y$, $\boldsymbol\alpha$"; empty for a given or a case
	Kind    string // "vector $N$", "$= \exp(\mathbf K\boldsymbol\alpha)$", "given $\nu > 2$"
	Words   string // what follows the comma
	Hidden  bool   // the item has no row in the table
}

// A Mistake is a line of a let block that could not be used, or a text that is
// past a limit.
type Mistake struct {
	Line    int
	Message string
}

// A Goal is a result that a question asks for, and whether an answer reached it.
type Goal struct {
	Words   string // what the author calls it, which does not give it away
	Reached bool
	Line    int // where it was reached
}
