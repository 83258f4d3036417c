package loopback

import (
	"net/netip"
	"strings"
)

// IsHost reports whether a host, without a port, is sure to be this machine.
func IsHost(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
