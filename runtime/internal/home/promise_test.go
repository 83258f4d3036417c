package home

import (
	"path/filepath"
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedFilesStayWhereTheyAre(t *testing.T) {
	o := Org{dir: "ORG"}
	run, plugin := o.Run("RUN"), o.Plugin("Acme")
	var paths []string
	for _, path := range []string{
		TokenFile("HOME"), o.Store(), o.AcceptedFile(), o.booksFile(), o.dutyFile(), o.endpointFile(), o.outboxFile(),
		o.AcceptedLock(), o.DutyLock(), o.OutboxLock(), o.PluginsLock(), plugin.Module("sha256:00"), plugin.grantsFile("sha256:00"),
		run.Scratch(), run.Ledgers(), run.Private("Dev"), run.Handouts("Dev"), run.Tree("Dev"), run.Tree(""), run.Lock("Dev"), run.TreeLock("Dev"),
	} {
		paths = append(paths, filepath.ToSlash(path))
	}
	promise.Keep(t, "stored/paths.txt", paths)
	promise.Stored[Endpoint](t, "endpoint")
}
