package tty

import (
	"os"
	"sync"
)

const eraseLine = "\r\x1b[K"

// A Screen prints lines of progress, and on a terminal keeps a footer below
// them. It is safe for concurrent use. What cannot be written is dropped, since
// a run must outlive its terminal.
type Screen struct {
	file *os.File
	live bool

	mu     sync.Mutex
	footer string
	// asking says that the last line is a question, and the cursor is the user's.
	asking bool
}

// NewScreen returns a screen that has a footer if it is wanted and f can show one.
func NewScreen(f *os.File, footer bool) *Screen {
	return &Screen{file: f, live: footer && takesCodes(f)}
}

// Style is the screen's style at its present size.
func (s *Screen) Style() Style { return StyleOf(s.file) }

// Live reports whether the screen shows a footer.
func (s *Screen) Live() bool { return s.live }

// Print writes whole lines above the footer.
func (s *Screen) Print(lines string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if lines == "" {
		return
	}
	if s.asking {
		lines = "\n" + lines
	}
	s.draw(lines, s.footer)
}

// SetFooter replaces the footer, which must fit on one row. "" removes it.
func (s *Screen) SetFooter(footer string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live && !s.asking && footer != s.footer {
		s.draw("", footer)
	}
}

// Ask writes a question in the footer's place, and leaves the cursor after it
// until [Screen.Answered].
func (s *Screen) Ask(question string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.draw(question, "")
	s.asking = true
}

// Answered ends a question. typed says that the user has ended its line.
func (s *Screen) Answered(typed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.asking = false; !typed {
		s.draw("\n", "")
	}
}

func (s *Screen) draw(text, footer string) {
	// In the background, the last line is the shell's.
	if s.live && !foreground(s.file) {
		s.footer, footer = "", ""
	}
	if s.footer != "" {
		text = eraseLine + text
	}
	s.footer = footer
	_, _ = s.file.WriteString(text + footer)
}
