package facts

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
)

// Touch is an effect with the place where it lands.
type Touch struct {
	effect.Effect
	// Actual is Path with its links followed, Area where that is, and Layout the one that it is judged in.
	Actual string
	Area   location.Area
	Layout location.Layout

	disk  *Disk
	names []string
	// disposable is the answer of Disposable, once judged is set.
	judged, disposable bool
	// listed is set once it is among the call's Touches.
	listed bool
}

// Touches returns the call's distinct effects, but for the mere opening of a file:
// what matters of that is where the content goes.
func (c *Call) Touches() []*Touch {
	if c.distinct == nil {
		for _, e := range c.Effects().Effects {
			if e.Kind == effect.Read {
				continue
			}
			if t := c.Locate(e); !t.listed {
				t.listed = true
				c.distinct = append(c.distinct, t)
			}
		}
	}
	return c.distinct
}

// Locate returns where an effect lands, whichever command causes it.
func (c *Call) Locate(e effect.Effect) *Touch {
	e.By = 0
	at := c.touchIndex.PlaceEffect(&e, func(i int) *effect.Effect { return &c.touches[i].Effect })
	if at == len(c.touches) {
		c.touches = append(c.touches, c.locate(e))
	}
	return c.touches[at]
}

func (c *Call) locate(e effect.Effect) *Touch {
	t := &Touch{Effect: e, Actual: e.Path, disk: &c.Disk}
	if e.Path == "" {
		return t
	}
	if e.Machine != effect.Local {
		t.Area = t.Layout.Area(e.Path)
		return t
	}
	t.Layout = c.Layout()
	t.Area = t.Layout.Area(e.Path)
	if t.In(location.Root, location.SystemTree, location.System, location.Drive, location.Stream) ||
		t.In(location.Home, location.Project) {
		return t // Its name alone says enough.
	}
	actual := c.Disk.Resolve(e.Path)
	if e.Kind == effect.Delete && e.Matching == "" {
		// Removing a link leaves what it points to.
		link := c.Disk.ResolveParent(e.Path)
		t.Tree, actual = t.Tree && link == actual, link
	}
	if layout := c.RealLayout(); actual != e.Path || layout != t.Layout {
		t.Actual, t.Layout, t.Area = actual, layout, layout.Area(actual)
	}
	return t
}

// Names returns every name of the files that are touched: as written, a glob's matches, and the targets of links.
func (t *Touch) Names() []string {
	if t.names != nil {
		return t.names
	}
	written := filepath.Join(t.Path, t.Matching)
	t.names = []string{written}
	if strings.ContainsAny(written, "*?[") {
		matches, _ := filepath.Glob(written) // A malformed glob is a plain name.
		t.names = append(t.names, matches...)
	}
	for _, name := range t.names {
		target := t.disk.Resolve(name)
		if t.Kind == effect.Delete {
			target = t.disk.ResolveParent(name)
		}
		if target != name {
			t.names = append(t.names, target)
		}
	}
	return t.names
}

// In reports whether the path is in one of the areas.
func (t *Touch) In(areas ...location.Area) bool {
	return t.Path != "" && slices.Contains(areas, t.Area)
}

// Is reports whether the effect is of one of the kinds, and does not hang on a failure.
func (t *Touch) Is(kinds ...effect.Kind) bool {
	return !t.OnlyOnFailure && slices.Contains(kinds, t.Kind)
}

// Whole reports whether the effect takes in all of a tree.
func (t *Touch) Whole() bool {
	everyHidden := t.Matching == ".*" && !t.In(location.Project)
	return t.Tree && (t.Matching == "" || t.Matching == "*" || everyHidden)
}

// Disposable reports whether the path is scratch space, or something that a tool makes again.
func (t *Touch) Disposable() bool {
	if !t.judged {
		t.judged, t.disposable = true, t.In(location.Scratch) || t.Layout.Generated(t.Actual)
	}
	return t.disposable
}
