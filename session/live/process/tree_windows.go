package process

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/program"
)

// errNotAProgram is the error of starting a script that needs an interpreter.
const errNotAProgram = windows.ERROR_BAD_EXE_FORMAT

// ntResumeProcess stands in for ResumeThread, whose handle os/exec does not keep.
var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// newCommand finds the program as hosts do on Windows: in the server's folder, and by the server's PATH and PATHEXT.
func newCommand(command, env []string, dir string) *exec.Cmd {
	search := program.Search{Dir: dir, Path: variable(env, "PATH"), Extensions: variable(env, "PATHEXT")}
	path, found := search.Find(command[0])
	if !found && filepath.Base(command[0]) == command[0] {
		return &exec.Cmd{Err: exec.ErrNotFound}
	} else if !found {
		return &exec.Cmd{Err: &os.PathError{Op: "find", Path: command[0], Err: os.ErrNotExist}}
	}
	return program.Command(path, command[1:]...)
}

// variable returns the value that env sets, or else ours.
func variable(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, isSet := strings.Cut(entry, "="); isSet && strings.EqualFold(key, name) {
			return value
		}
	}
	return os.Getenv(name)
}

// job is a Job Object that kills its processes when its handle closes, as it also does if we are killed.
type job struct{ handle windows.Handle }

// startTree gives the server a hidden console of its own, and a job that its descendants inherit.
// The server is suspended until it is in the job, or its first children would be outside.
func startTree(cmd *exec.Cmd) (tree, error) {
	processes, err := newJob()
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags = windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED
	if err := cmd.Start(); err != nil {
		processes.kill()
		return nil, err
	}
	var adoptErr error
	err = cmd.Process.WithHandle(func(server uintptr) { adoptErr = processes.adopt(server) })
	if err := cmp.Or(err, adoptErr); err != nil {
		defer processes.kill()
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Process.Release())
	}
	return processes, nil
}

func newJob() (*job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, os.NewSyscallError("CreateJobObject", err)
	}
	// A daemon may ask to leave the job, as it may leave a process group. Otherwise its start would fail.
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return nil, errors.Join(os.NewSyscallError("SetInformationJobObject", err), windows.CloseHandle(handle))
	}
	return &job{handle: handle}, nil
}

// adopt puts a suspended process in the job, and lets it run.
func (j *job) adopt(server uintptr) error {
	if err := windows.AssignProcessToJobObject(j.handle, windows.Handle(server)); err != nil {
		return os.NewSyscallError("AssignProcessToJobObject", err)
	}
	if status, _, _ := ntResumeProcess.Call(server); status != 0 {
		return os.NewSyscallError(ntResumeProcess.Name, windows.NTStatus(status))
	}
	return nil
}

// jobAccounting has the layout of JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type jobAccounting struct {
	_               [4]int64
	_               [2]uint32
	activeProcesses uint32
	_               uint32
}

func (j *job) alive() bool {
	var accounting jobAccounting
	err := windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil)
	return err == nil && accounting.activeProcesses > 0
}

// terminate kills, since Windows has no TERM. Closing the handle kills too, but with status 0.
func (j *job) terminate() { _ = windows.TerminateJobObject(j.handle, 1) }

func (j *job) kill() {
	j.terminate()
	_ = windows.CloseHandle(j.handle)
}

func exitFrame(state *os.ProcessState) capture.Frame { return capture.Frame{Code: state.ExitCode()} }

func pipe() (reader, writer *os.File, err error) { return os.Pipe() }
