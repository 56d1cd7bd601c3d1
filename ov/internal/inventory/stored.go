package inventory

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"strconv"

	"github.com/ov-guard/ov/detectors/known"
)

// A stored index is CSV, which nearly every call can read in a fraction of the time of its first JSON.
// It has a row for each file and each folder, and a last one that shows the rest to be whole.
const (
	fileFields   = 5
	folderFields = 2
	lastFields   = 3
)

func (x *fileIndex) encode() []byte {
	var rows [][]string
	text := base64.StdEncoding.EncodeToString
	for _, f := range x.Files {
		rows = append(rows, []string{f.Path, f.Stamp, text(f.Salt), text(f.Records), f.Names})
	}
	for _, f := range x.Folders {
		rows = append(rows, []string{f.Path, f.Stamp})
	}
	rows = append(rows, []string{x.Main, strconv.Itoa(x.Searched), strconv.Itoa(indexVersion)})
	var content bytes.Buffer
	_ = csv.NewWriter(&content).WriteAll(rows) // A buffer cannot fail.
	return content.Bytes()
}

// decode reports whether content is a whole index of this version.
func (x *fileIndex) decode(content []byte) (usable bool) {
	reader := csv.NewReader(bytes.NewReader(content))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	for _, row := range rows {
		switch usable = false; len(row) {
		case fileFields:
			salt, saltErr := base64.StdEncoding.DecodeString(row[2])
			records, recordsErr := base64.StdEncoding.DecodeString(row[3])
			err = errors.Join(err, saltErr, recordsErr)
			digests := known.Digests{Salt: salt, Records: records, Names: row[4]}
			x.Files = append(x.Files, file{known.Source{Path: row[0], Digests: digests}, row[1]})
		case folderFields:
			x.Folders = append(x.Folders, folder{row[0], row[1]})
		case lastFields:
			x.Main = row[0]
			x.Searched, _ = strconv.Atoi(row[1])
			usable = row[2] == strconv.Itoa(indexVersion)
		default:
			return false
		}
	}
	return usable && err == nil
}
