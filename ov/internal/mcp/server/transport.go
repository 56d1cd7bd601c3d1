package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastCalls is how long the calls in progress have to finish once the client has closed its end.
const lastCalls = time.Second

// wire stands between the client and the library, which would end the session at the first
// line that it cannot read, and would drop every unanswered call at the end of the input.
type wire struct {
	writing sync.Mutex
	out     io.Writer
	// unanswered counts calls less replies. The server sends nothing but replies.
	unanswered atomic.Int64
}

func newTransport(in io.Reader, out io.Writer) mcp.Transport {
	w := &wire{out: out}
	messages, library := io.Pipe()
	go func() { _ = library.CloseWithError(w.pass(in, library)) }()
	return &mcp.IOTransport{Reader: messages, Writer: w}
}

// pass gives the library each line that is a message, and answers the others itself.
func (w *wire) pass(in io.Reader, library io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, mcp.DefaultMaxLineLength)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(line)
		request, isRequest := message.(*jsonrpc.Request)
		if err != nil || isRequest && request.IsCall() {
			w.unanswered.Add(1)
		}
		if err == nil || isBatch(line) {
			_, err = library.Write(append(bytes.Clone(line), '\n'))
		} else {
			_, err = w.Write(refusalOf(line))
		}
		if err != nil {
			return err
		}
	}
	for deadline := time.Now().Add(lastCalls); w.unanswered.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	return lines.Err()
}

func isBatch(line []byte) bool {
	var items []json.RawMessage
	isOther := func(item json.RawMessage) bool {
		_, err := jsonrpc.DecodeMessage(item)
		return err != nil
	}
	return json.Unmarshal(line, &items) == nil && len(items) > 0 && !slices.ContainsFunc(items, isOther)
}

// refusalOf is JSON-RPC's answer to a line that is no message. It quotes nothing of the line.
func refusalOf(line []byte) []byte {
	problem := `{"code":-32700,"message":"the line is not JSON"}`
	if json.Valid(line) {
		problem = `{"code":-32600,"message":"the line is not a JSON-RPC 2.0 message"}`
	}
	return []byte(`{"jsonrpc":"2.0","id":null,"error":` + problem + "}\n")
}

// Write sends one reply.
func (w *wire) Write(reply []byte) (int, error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	defer w.unanswered.Add(-1)
	return w.out.Write(reply)
}

// Close leaves the output open, since it is the process's own.
func (*wire) Close() error { return nil }
