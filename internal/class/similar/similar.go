// Package similar finds work that is more alike than chance explains, for a person to judge. It changes no mark.
package similar

// An Item is an exercise or a question.
type Item struct {
	Title  string
	Kind   Kind
	Worked string // the worked answer
}

// A Work is one student's answers.
type Work struct {
	Student, Name string
	Answers       []Answer // one for each item
}

// An Answer is empty if the item was not attempted.
type Answer struct {
	Text string
	More string // identifies the pictures and files that go with it
}

// A Group is students who are joined by similar pairs.
type Group struct {
	Works     []*Work
	Pairs     []*Pair // enough to join them all, so that a ring of n has fewer than n of each kind
	Identical bool    // they all handed in the same answers
}

// A Pair is two students whose work is alike.
type Pair struct {
	A, B      *Work
	Identical bool
	Verbatim  []Kind // the kinds of answer that are all the same, but for spacing
	Matches   []Match
	odds      float64
}

// A Match is a pair's answers to one item.
type Match struct {
	Item   int
	Others int // about how many other students have what the two share, or unknown
}

// A sheet is the items that were set, and what the course gave everyone.
type sheet struct {
	items  []Item
	given  map[Kind]set
	worked []set // by item
}

// A Finding is the outcome of comparing one class's answers to one sheet.
type Finding struct {
	Title    string // of the chapter or assignment
	Students int
	Groups   []*Group // the surest first
	Steps    int      // counts the work that it took

	*sheet
	indices map[Kind]*index
}

// Find compares the works. What is given counts for nothing.
func Find(items []Item, given map[Kind]set, works []Work) *Finding {
	s := &sheet{items: items, given: given}
	for i, item := range items {
		s.worked = append(s.worked, set{})
		s.worked[i].add(item.Kind, item.Worked)
	}
	f := &Finding{Students: len(works), sheet: s, indices: map[Kind]*index{}}
	j := &joiner{works: works, all: newForest(len(works)), pairs: map[[2]int]*Pair{}}
	for _, kind := range []Kind{Code, Writing} {
		x := newIndex(s, kind, works)
		j.joinKind(x)
		f.indices[kind], f.Steps = x, f.Steps+x.steps
	}
	f.Groups = j.groups()
	return f
}
