package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
)

// Tree orders the members that are wanted, and all above them, each below its manager.
func Tree(members []Member, wanted func(Member) bool) []Member {
	managers, kept := map[string]string{}, map[string]bool{}
	for _, m := range members {
		managers[m.ID] = m.ReportsTo
	}
	for _, m := range members {
		for id := m.ID; wanted(m) && id != "" && !kept[id]; id = managers[id] {
			kept[id] = true
		}
	}
	reports := map[string][]Member{}
	for _, m := range members {
		if _, managed := managers[m.ReportsTo]; !managed {
			m.ReportsTo = ""
		}
		if kept[m.ID] {
			reports[m.ReportsTo] = append(reports[m.ReportsTo], m)
		}
	}
	var tree []Member
	var grow func(manager string, trunk []string)
	grow = func(manager string, trunk []string) {
		for i, m := range reports[manager] {
			fork, below := "├ ", "│ "
			switch {
			case manager == "":
				fork, below = "", ""
			case i == len(reports[manager])-1:
				fork, below = "└ ", "  "
			}
			m.branch = shallow(trunk) + fork
			tree = append(tree, m)
			grow(m.ID, append(trunk, below))
		}
	}
	grow("", nil)
	return tree
}

// Busiest orders the members that are wanted by how much they deserve a glance.
func Busiest(members []Member, wanted func(Member) bool) []Member {
	kept := slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return !wanted(m) })
	slices.SortStableFunc(kept, func(a, b Member) int {
		return slices.Index(memberLooks, a.look()) - slices.Index(memberLooks, b.look())
	})
	return kept
}

// shallow keeps a long chain of managers from pushing names off the screen.
func shallow(trunk []string) string {
	const deepest = 4
	if len(trunk) > deepest {
		return "… " + strings.Join(trunk[len(trunk)-deepest+2:], "")
	}
	return strings.Join(trunk, "")
}

// MemberRows returns a row for each member. Figures give way to what it does.
func MemberRows(style tty.Style, members []Member, chosen string, now time.Time) []string {
	const leastDoing = len("waiting for approval, on t1")
	var nameWidth, spentWidth, memoryWidth int
	for _, m := range members {
		nameWidth = max(nameWidth, safe.Width(m.branch+m.ID))
		spentWidth = max(spentWidth, len(m.spent()))
		memoryWidth = max(memoryWidth, len(size(m.Memory)))
	}
	nameWidth = min(nameWidth, style.Columns/2)
	room := style.Columns - nameWidth - len(" ! ")
	for _, width := range []*int{&spentWidth, &memoryWidth} {
		if *width > 0 && room-*width-2 >= leastDoing {
			*width += 2
			room -= *width
		} else {
			*width = 0
		}
	}
	rows := make([]string, len(members))
	for i, m := range members {
		name, tone := safe.Clip(m.ID, max(nameWidth-safe.Width(m.branch), 1)), tty.Name
		if m.ID == chosen {
			tone = tty.Chosen
		}
		doing := m.look().mark + " " + pad(safe.Clip(safe.Line(m.doing(now)), room), room)
		rows[i] = style.Paint(tty.Faint, m.branch) + style.Paint(tone, name) + pad("", nameWidth+1-safe.Width(m.branch+name)) +
			style.Paint(m.look().tone, doing) + style.Paint(tty.Faint, right(m.spent(), spentWidth)+right(size(m.Memory), memoryWidth))
	}
	return rows
}

// right aligns a figure in a column, which is left out if it has no width.
func right(figure string, columns int) string {
	if columns == 0 {
		return ""
	}
	return fmt.Sprintf("%*s", columns, figure)
}
