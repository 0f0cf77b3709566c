package source

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"
	"unsafe"

	textencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// encoding is a byte-order mark and, for anything but UTF-8, the codec of what follows it.
type encoding struct {
	mark  string
	codec textencoding.Encoding
}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

	// The mark of UTF-32 begins with that of UTF-16, so it must be tried first.
	markedEncodings = []encoding{
		{mark: "\xEF\xBB\xBF"},
		{mark: "\xFF\xFE\x00\x00", codec: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
		{mark: "\x00\x00\xFE\xFF", codec: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
		{mark: "\xFF\xFE", codec: utf16LE},
		{mark: "\xFE\xFF", codec: utf16BE},
	}
)

// byMark returns the zero encoding for data without a mark, whose bytes then pass through untouched.
func byMark(data []byte) encoding {
	for _, candidate := range markedEncodings {
		if bytes.HasPrefix(data, []byte(candidate.mark)) {
			return candidate
		}
	}
	return encoding{}
}

// Decode reads a file by its byte-order mark, as MSBuild does.
// The text shares its memory with data, to avoid a copy, so the caller must not change data afterwards.
func Decode(path string, data []byte) (*File, error) {
	found := byMark(data)
	if found.codec == nil {
		whole := unsafe.String(unsafe.SliceData(data), len(data))
		return &File{Path: path, Text: whole[len(found.mark):], encoding: found, whole: whole}, nil
	}
	data = data[len(found.mark):]
	text, err := found.codec.NewDecoder().Bytes(data)
	if err != nil {
		return nil, Blame(path, err)
	}
	// A file that would not be written back byte for byte must not be patched.
	back, err := found.codec.NewEncoder().Bytes(text)
	if err != nil || !bytes.Equal(back, data) {
		return nil, Blame(path, errors.New("damaged UTF-16 or UTF-32 text: a character is cut off"))
	}
	return &File{Path: path, Text: string(text), encoding: found}, nil
}

// WithText returns the same file, in the same encoding, with other text.
func (f *File) WithText(text string) *File {
	return &File{Path: f.Path, Text: text, encoding: f.encoding}
}

// Bytes returns the file as it is stored.
func (f *File) Bytes() ([]byte, error) {
	if f.encoding.codec == nil {
		return []byte(f.encoding.mark + f.Text), nil
	}
	encoded, err := f.encoding.codec.NewEncoder().String(f.Text)
	return []byte(f.encoding.mark + encoded), err
}

// HasMark reports whether the file starts with a byte-order mark.
func (f *File) HasMark() bool { return f.encoding.mark != "" }

// WithMark returns the text as it was decoded, behind the byte-order mark if that is the one of UTF-8.
func (f *File) WithMark() string { return cmp.Or(f.whole, f.Text) }

// FromLegacy reads the bytes of text that are not UTF-8 as Windows-1252, which is the likeliest code
// page. It is for showing text and for the names of files. Nothing that is judged may rest on it.
func FromLegacy(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}
