package session

import "testing"

func TestADesktopNotificationsBodyStaysText(t *testing.T) {
	t.Parallel()
	const body = `<a href="x">\n&" & (do shell script "id")`
	for system, want := range map[string]string{
		"linux":  `&lt;a href="x"&gt;\\n&amp;" &amp; (do shell script "id")`,
		"darwin": body,
	} {
		argv := desktopArgv(system, "-title", body)
		if last := argv[len(argv)-3:]; last[0] != "--" || last[1] != "-title" || last[2] != want {
			t.Errorf("%s: got %q", system, argv)
		}
	}
}
