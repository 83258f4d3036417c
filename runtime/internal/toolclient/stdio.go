package toolclient

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/lines"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

// A messageReader leaves out the lines of a server's stdout that are not JSON-RPC. Many
// servers print a banner or a log there, and the SDK would hang up at the first such line.
type messageReader struct {
	io.Closer
	lines  *lines.Reader
	unread bytes.Buffer
}

func newMessageReader(stdout io.ReadCloser) *messageReader {
	return &messageReader{Closer: stdout, lines: lines.NewReader(stdout, maxMessage)}
}

func (r *messageReader) Read(b []byte) (int, error) {
	for r.unread.Len() == 0 {
		line, err := r.lines.Next()
		switch text := bytes.TrimSpace(line.Text); {
		case err != nil:
			return 0, err
		case !bytes.HasPrefix(text, []byte("{")):
		case line.Cut > 0:
			return 0, fmt.Errorf("it sent a message of over %d MiB", maxMessage>>20)
		case gjson.GetBytes(text, "jsonrpc").Exists():
			r.unread.Write(text)
			r.unread.WriteByte('\n')
		}
	}
	return r.unread.Read(b)
}

// start runs a server that is a program.
func (c *connection) start(server *config.MCPServer, options Options) (mcp.Transport, error) {
	env := append(proc.Environ(server.EnvFrom...), options.Env...)
	for name, value := range server.Env {
		env = append(env, name+"="+value)
	}
	var err error
	c.tree, err = options.Sandbox.Start(proc.Spec{Path: server.Command[0], Args: server.Command[1:], Env: env, Dir: options.Dir, Expendable: proc.ExpendableWorker})
	if err != nil {
		return nil, err
	}
	if options.Count != nil {
		release := options.Count(c.tree)
		c.watchers.Go(func() {
			c.tree.Wait()
			release()
		})
	}
	c.tail = lines.NewTail(stderrTail)
	c.watchers.Go(func() { _, _ = io.Copy(c.tail, options.Secrets.Reader(c.tree.Stderr)) })
	return &mcp.IOTransport{
		Reader: newMessageReader(c.tree.Stdout), Writer: &impatientWriter{c.tree.Stdin, options.Wait, c.kill}, MaxLineLength: maxMessage,
	}, nil
}

// An impatientWriter gives up on a server that has stopped reading.
type impatientWriter struct {
	io.WriteCloser
	wait   time.Duration
	giveUp func()
}

func (w *impatientWriter) Write(b []byte) (int, error) {
	defer time.AfterFunc(w.wait, w.giveUp).Stop()
	return w.WriteCloser.Write(b)
}
