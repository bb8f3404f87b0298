package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/cribbook/crib/internal/testkit/need"
)

// axeSource fetches axe-core, Deque's accessibility checker. After the first time it comes from npm's cache.
var axeSource = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "axe")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	npm := exec.Command("npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--prefix", dir, "axe-core@4.14.1")
	if out, err := npm.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, out)
	}
	return os.ReadFile(filepath.Join(dir, "node_modules", "axe-core", "axe.min.js"))
})

// Axe returns what axe-core's default rules find wrong with the page as it
// stands, one line for each rule that is broken. It sees nothing that is folded or hidden.
func (p *Page) Axe() []string {
	p.t.Helper()
	source, err := axeSource()
	if err != nil {
		need.Missing(p.t, "npm could not fetch axe-core: "+err.Error())
	}
	if !Eval[bool](p, `"axe" in window`) {
		Eval[bool](p, string(source)+"\n;true")
	}
	// Preloading would have axe fetch the style sheets, which a page opened from a file may not do.
	return Eval[[]string](p, `axe.run({ resultTypes: ["violations"], preload: false }).then(({ violations }) =>
		violations.map(({ id, help, nodes }) => id + ": " + help + ", in " + nodes.length + " places, such as " +
			nodes.slice(0, 3).map((n) => n.html.slice(0, 200)).join(" and ") + "\n" + nodes[0].failureSummary))`)
}
