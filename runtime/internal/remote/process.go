package remote

import (
	"context"
	"encoding/binary"
	"io"
	"sync"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

func (s *station) Start(program machine.Program) (*machine.Process, error) {
	program.Command = respellProgram(program.Command, portable)
	p := &process{tenancy: s.tenancy, id: s.ids.Add(1)}
	if _, err := tell(s, start, starting{p.id, program}); err != nil {
		return nil, err
	}
	both, err := p.attach(stdio)
	if err != nil {
		return nil, s.lose(err)
	}
	errs, err := p.attach(stderr)
	if err == nil {
		err = errs.CloseWrite()
	}
	if err != nil {
		return nil, s.lose(err)
	}
	s.processes.Add(1)
	p.wait = sync.OnceValue(p.await)
	return &machine.Process{Stdin: input{both}, Stdout: both, Stderr: errs, Control: p}, nil
}

// A process is the host's hold on one that runs on a worker.
type process struct {
	*tenancy
	id   uint64
	wait func() proc.Exit
}

func (p *process) attach(name string) (*cluster.Stream, error) {
	s, err := p.placement.Open(name)
	if err != nil {
		return nil, err
	}
	return s, binary.Write(s, binary.BigEndian, p.id)
}

func (p *process) await() proc.Exit {
	defer p.settle()
	exit, err := call(context.Background(), p.tenancy, wait, to[none]{ID: p.id})
	if err != nil {
		return proc.Exit{Code: -1, Status: err.Error()}
	}
	return exit
}

func (p *process) Wait() proc.Exit { return p.wait() }
func (p *process) Stop()           { go p.signal(false) }
func (p *process) Kill()           { go p.signal(true) }

func (p *process) signal(kill bool) {
	_, _ = call(context.Background(), p.tenancy, signal, to[bool]{p.id, kill}) // it fails once the process is gone
}

// input is the half of a stream that goes to the worker.
type input struct{ *cluster.Stream }

func (in input) Close() error { return in.CloseWrite() }

// pipe serves one of a process's streams, on the worker.
func (g *guest) pipe(s *cluster.Stream, serve func(*machine.Process)) {
	defer s.Close()
	var id uint64
	if binary.Read(s, binary.BigEndian, &id) != nil {
		return
	}
	if p, err := g.process(id); err == nil {
		serve(p)
	}
}

func (g *guest) serveStdio(s *cluster.Stream) {
	g.pipe(s, func(p *machine.Process) {
		var feeding sync.WaitGroup
		feeding.Go(func() {
			_, _ = io.Copy(p.Stdin, s) // a process is free to stop reading
			p.Stdin.Close()
			_, _ = io.Copy(io.Discard, s)
		})
		g.forward(s, p.Stdout)
		feeding.Wait()
	})
}

func (g *guest) serveStderr(s *cluster.Stream) {
	g.pipe(s, func(p *machine.Process) { g.forward(s, p.Stderr) })
}

// forward reads a process's output to its end, which releases it, also once the host is gone.
func (g *guest) forward(s *cluster.Stream, output io.Reader) {
	_, _ = io.Copy(s, g.secrets.Reader(output))
	_ = s.CloseWrite()
	_, _ = io.Copy(io.Discard, output)
}
