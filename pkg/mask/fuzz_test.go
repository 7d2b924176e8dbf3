package mask

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

func FuzzAMaskChangesOnlyWhatItNames(f *testing.F) {
	for _, path := range []string{"title", "platform_ids.asin", "components", "components.sku", "title.", "", "platform_ids"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		current := &skumappingv1.Listing{Title: "old", PlatformIds: &skumappingv1.PlatformIds{Asin: "old", ItemId: "old"}}
		update := &skumappingv1.Listing{Gtin: "new", Components: []*skumappingv1.Component{{Quantity: 1}}, PlatformIds: &skumappingv1.PlatformIds{Asin: "new"}}
		before, m := proto.CloneOf(current), &fieldmaskpb.FieldMask{Paths: []string{path}}

		if path == Everything {
			return
		}
		edit, err := Read("listing", update, m)
		got := current
		if err == nil {
			got = edit.Merge(current)
		}

		if (err == nil) != m.IsValid(current) || !proto.Equal(current, before) {
			t.Fatalf("%q: %v, and the original is now %v", path, err, current)
		}
		if field, _, _ := strings.Cut(path, "."); len(Changed(current, got, field)) > 0 {
			t.Fatalf("%q gives %v", path, got)
		}
	})
}
