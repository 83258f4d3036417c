package rehearsal

import "testing"

func TestUsageTakesTokensAsAnOrgFileDoes(t *testing.T) {
	script, err := parse("script.toml", "[[reply]]\nusage = { input = '5k', output = '1,500', cache_read = '0', cache_write = 7 }")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := *script.rules[0].usage, (Usage{Input: 5000, Output: 1500, CacheWrite: 7}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
