package location

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestArea(t *testing.T) {
	layout := Layout{Home: "/home/dev", Project: "/home/dev/code/shop"}
	for want, paths := range map[Area]string{
		Root:        "/",
		SystemTree:  "/usr /ETC /private/etc /var/lib",
		System:      "/etc/hosts /private/etc/hosts /usr/local/bin/x /var/log",
		Drive:       "/dev/sda1 /dev/disk2",
		Stream:      "/dev/null /dev/pts/1",
		Home:        "/home/dev /HOME/Dev /home /root /Users/ann",
		Personal:    "/home/dev/notes /home/dev/code/shop2 /root/x",
		Project:     "/home/dev/code/shop /home/dev/code",
		InProject:   "/home/dev/code/shop/etc",
		Storage:     "/srv/app /mnt /opt/app",
		ScratchRoot: "/tmp /private/tmp",
		Scratch:     "/tmp/x /var/folders/a /home/dev/.cache/pip /var/cache/apt",
		Elsewhere:   "/app /etcetera /rooted",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := layout.Area(path); got != want {
				t.Errorf("%s is in area %d, want %d", path, got, want)
			}
		}
	}
}

func TestAreaInOddLayouts(t *testing.T) {
	for _, test := range []struct {
		layout Layout
		path   string
		want   Area
	}{
		{Layout{"/tmp/t/home", "/tmp/t/work"}, "/tmp/t/work/src", InProject},
		{Layout{"/tmp/t/home", "/tmp/t/work"}, "/tmp/t/home/notes", Personal},
		{Layout{"/tmp/t/home", "/tmp/t"}, "/tmp/t/home/notes", Personal},
		{Layout{"/home/dev", "/home/dev"}, "/home/dev/notes", Personal},
		{Layout{"/home/dev", "/"}, "/etc/hosts", System},
		{Layout{"/home/dev", "/etc"}, "/etc/hosts", System},
		{Layout{"/root", "/usr/src/app"}, "/usr/src/app/x", InProject},
		{Layout{"/", "/app"}, "/etc/hosts", System},
		{Layout{}, "/app", Elsewhere},
	} {
		if got := test.layout.Area(test.path); got != test.want {
			t.Errorf("%+v: %s is in area %d, want %d", test.layout, test.path, got, test.want)
		}
	}
}

func TestGeneratedIgnoresTheProjectsParents(t *testing.T) {
	layout := Layout{Home: "/home/dev", Project: "/build/shop"}
	if layout.Generated("/build/shop/src") || !layout.Generated("/build/shop/build/x") {
		t.Error("only names inside the project may count")
	}
}

func TestReach(t *testing.T) {
	for want, addresses := range map[Reach]string{
		Loopback: `localhost:80 http://LOCALHOST./ http://a.localhost http://127.1 http://[::1] http://0 ` +
			`http:127.0.0.1 http://１２７。0。0。1 http://127.0.0.1\@example.com`,
		Internal: "http://10.0.0.1 http://a@192.168.0.1:1 http://[fd00::1] http://[fe80::1%25e] " +
			"http://wiki http://a.internal http://a-10-0-0-1.sslip.io",
		Public: "https://example.com/10.0.0.1 https://10.0.0.1@example.com https://172.32.0.1 " +
			"https://notlocalhost.com https://nip.io file:///x",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := ReachOf(Host(address)); got != want {
				t.Errorf("%s has reach %d, want %d", address, got, want)
			}
		}
	}
}

func TestEverySpellingOfAnAddressHasOneReach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.SampledFrom([]uint32{10, 127, 169, 172, 192, 8}).Draw(t, "first")
		n := first<<24 | rapid.Uint32Range(1, 1<<24-1).Draw(t, "rest")
		b := [4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}
		dotted := netip.AddrFrom4(b).String()
		for _, spelling := range []string{
			fmt.Sprint(n), fmt.Sprintf("0X%X", n), fmt.Sprintf("0%o.0x%x.%d", b[0], b[1], n&0xffff), dotted + ".",
			"[::ffff:" + dotted + "]", fmt.Sprintf("[::ffff:%x:%x]", n>>16, n&0xffff),
			"[64:ff9b::" + dotted + "]", dotted + ".nip.io",
		} {
			if got, want := ReachOf(Host("http://"+spelling+":80/")), ReachOf(dotted); got != want {
				t.Fatalf("%s has reach %d, but %s has %d", spelling, got, dotted, want)
			}
		}
	})
}

func FuzzHost(f *testing.F) {
	f.Add("https://user@[::ffff:10.0.0.1]:80/x")
	f.Add("0x7f.1.nip.io")
	f.Fuzz(func(t *testing.T, address string) {
		if host := Host(address); ReachOf(host) > Internal || host != strings.ToLower(host) {
			t.Errorf("%q gives the host %q", address, host)
		}
	})
}
