package grade

import "context"

// Warm downloads and compiles every package that an answer may import, so that later checks need no network.
func (g *Grader) Warm(ctx context.Context) error {
	_, err := g.tools.prepare(ctx, g.allowed)
	return err
}
