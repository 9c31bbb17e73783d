package standin

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"html"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"time"

	"golang.org/x/net/webdav"
)

// view is one user's files and shares, as a webdav.FileSystem for one request.
type view struct {
	server   *Server
	user     *user
	saveTime time.Time
}

func (v view) create(name string, folder bool) (*node, error) {
	parent, _ := v.server.find(v.user, path.Dir(path.Clean(name)))
	if parent == nil || !parent.isFolder() {
		return nil, fs.ErrNotExist
	}
	return v.server.newNode(parent.owner, parent, path.Base(name), folder), nil
}

func (v view) Mkdir(_ context.Context, name string, _ fs.FileMode) error {
	if n, _ := v.server.find(v.user, name); n != nil {
		return fs.ErrExist
	}
	n, err := v.create(name, true)
	if err != nil {
		return err
	}
	return v.server.writeThrough(n)
}

func (v view) OpenFile(_ context.Context, name string, flag int, _ fs.FileMode) (webdav.File, error) {
	n, _ := v.server.find(v.user, name)
	err := fs.ErrNotExist
	if n == nil && flag&os.O_CREATE != 0 {
		n, err = v.create(name, false)
	}
	if n == nil {
		return nil, err
	}
	f := &openFile{Reader: bytes.NewReader(n.content), view: v, info: info{n, path.Base(name)}}
	if flag&os.O_TRUNC != 0 {
		f.written = new(bytes.Buffer)
	}
	return f, nil
}

func (v view) Stat(_ context.Context, name string) (fs.FileInfo, error) {
	if n, _ := v.server.find(v.user, name); n != nil {
		return info{n, path.Base(name)}, nil
	}
	return nil, fs.ErrNotExist
}

func (v view) RemoveAll(_ context.Context, name string) error { return v.server.delete(v.user, name) }

func (view) Rename(context.Context, string, string) error { return errors.ErrUnsupported }

type openFile struct {
	*bytes.Reader
	view    view
	info    info
	written *bytes.Buffer // nil when only reading
}

func (f *openFile) Write(p []byte) (int, error) { return f.written.Write(p) }

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

func (f *openFile) Close() error {
	if f.written == nil {
		return nil
	}
	f.view.server.save(f.info.node, f.written.Bytes(), f.view.saveTime)
	return f.view.server.writeThrough(f.info.node)
}

func (f *openFile) Readdir(int) ([]fs.FileInfo, error) {
	var list []fs.FileInfo
	children := f.info.node.children
	for _, name := range slices.Sorted(maps.Keys(children)) {
		list = append(list, info{children[name], name})
	}
	if f.info.node == f.view.user.home {
		for _, sh := range f.view.user.received {
			list = append(list, info{sh.node, sh.target})
		}
	}
	return list, nil
}

// DeadProps serves Nextcloud's own properties, and the ETag, which package
// webdav would leave out for a folder.
func (f *openFile) DeadProps() (map[xml.Name]webdav.Property, error) {
	const owncloud = "http://owncloud.org/ns"
	n, properties := f.info.node, map[xml.Name]webdav.Property{}
	figures := n.cachedFigures(f.view.server.now())
	for name, value := range map[xml.Name]string{
		{Space: "DAV:", Local: "getetag"}:               n.etag(),
		{Space: owncloud, Local: "fileid"}:              strconv.FormatInt(n.id, 10),
		{Space: owncloud, Local: "size"}:                strconv.FormatInt(n.size(), 10),
		{Space: "DAV:", Local: "quota-available-bytes"}: strconv.FormatInt(figures.free, 10),
		{Space: "DAV:", Local: "quota-used-bytes"}:      strconv.FormatInt(figures.used, 10),
		{Space: owncloud, Local: "owner-id"}:            string(n.owner.ID),
	} {
		properties[name] = webdav.Property{XMLName: name, InnerXML: []byte(html.EscapeString(value))}
	}
	return properties, nil
}

func (*openFile) Patch([]webdav.Proppatch) ([]webdav.Propstat, error) {
	return nil, errors.ErrUnsupported
}

// info describes a node under the name that the viewer has for it.
type info struct {
	node *node
	name string
}

func (i info) Name() string                         { return i.name }
func (i info) Size() int64                          { return int64(len(i.node.content)) }
func (i info) ModTime() time.Time                   { return i.node.modified }
func (i info) IsDir() bool                          { return i.node.isFolder() }
func (info) Sys() any                               { return nil }
func (i info) ETag(context.Context) (string, error) { return i.node.etag(), nil }

func (i info) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir | 0o700
	}
	return 0o600
}
