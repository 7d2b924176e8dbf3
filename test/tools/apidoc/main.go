// Command apidoc writes the API reference into a folder: one page for each package of the contracts,
// which it reads from `buf build` on standard input.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: buf build --output - | apidoc FOLDER")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(folder string) error {
	image, err := io.ReadAll(os.Stdin)
	set := new(descriptorpb.FileDescriptorSet)
	if err := errors.Join(err, proto.Unmarshal(image, set)); err != nil {
		return err
	}
	registry, err := protodesc.NewFiles(set)
	if err != nil {
		return err
	}
	packages := map[protoreflect.FullName][]protoreflect.FileDescriptor{}
	for _, listed := range set.GetFile() { // the registry has no order
		file, err := registry.FindFileByPath(listed.GetName())
		if err != nil {
			return err
		} else if ours(file) {
			packages[file.Package()] = append(packages[file.Package()], file)
		}
	}
	if len(packages) == 0 {
		return errors.New("there are no contracts on standard input")
	}
	for name, files := range packages {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, pageOf(name)), render(name, files), 0o644))
	}
	return err
}

func ours(d protoreflect.Descriptor) bool {
	return strings.HasPrefix(string(d.FullName()), "tallyport.")
}

// pageOf makes inventory.md of tallyport.inventory.v1.
func pageOf(pkg protoreflect.FullName) string { return string(pkg.Parent().Name()) + ".md" }

// list is any of protoreflect's lists of descriptors.
type list[T any] interface {
	Len() int
	Get(int) T
}

func all[T any](l list[T]) (items []T) {
	for i := range l.Len() {
		items = append(items, l.Get(i))
	}
	return items
}
