package platform

import "testing"

func TestPresignedAddressesAreHTTPSOrOnLoopback(t *testing.T) {
	for address, allowed := range map[string]bool{
		"https://files.example/a?signature=1": true, "http://127.0.0.1:1/a": true, "http://[::1]/a": true, "http://localhost/a": true,
		"http://files.example/a": false, "http://localhost.example/a": false, "https://user@files.example/a": false, "ftp://localhost/a": false, "": false,
	} {
		err := CheckPresigned(address)
		if (err == nil) != allowed {
			t.Errorf("%q: got %v", address, err)
		}
	}
}
