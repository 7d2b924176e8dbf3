package operator

import (
	"testing"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
)

func TestAChannelShowsAsClosedOnlyWhileItsZerosAreKept(t *testing.T) {
	for want, status := range map[string]*channelsyncv1.ChannelStatus{
		"live":   {Mode: channelsyncv1.Mode_MODE_LIVE},
		"closed": {Mode: channelsyncv1.Mode_MODE_LIVE, Closed: true},
		"paused": {Mode: channelsyncv1.Mode_MODE_PAUSED, Closed: true},
	} {
		if got := modeCell(status); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
