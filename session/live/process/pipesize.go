package process

import "os"

const (
	// PipeSize is as much as a pipe usually holds.
	PipeSize = 64 << 10
	// ReadSize is as much as an enlarged pipe holds.
	ReadSize = 256 << 10
)

// EnlargePipe lets a pipe hold more, so that its writer waits less often. Any other stream stays as it is.
func EnlargePipe(stream any) {
	file, isFile := stream.(*os.File)
	if !isFile {
		return
	}
	if descriptor, err := file.SyscallConn(); err == nil {
		_ = descriptor.Control(setPipeSize)
	}
}

// EnlargeStdout enlarges the pipe of the server's stdout.
func (p *Process) EnlargeStdout() { EnlargePipe(p.outputs[0].source) }
