//! Python interpreters that are started once and forked for each run. `fork_server.py` is their
//! side, and describes the messages.
//!
//! A server has one run at a time. Whatever goes wrong with one, the run gets a new process instead.

use std::ffi::{OsStr, OsString};
use std::io::{self, IoSlice, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::Mutex;
use std::time::Duration;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Pid, Signal};

use super::Launch;
use super::system::{self, PEAK_UNIT, Stream, Supervisor};
use crate::search::lock;

const SOURCE: &str = include_str!("fork_server.py");
/// The forks of one server hash strings alike. A new server brings new orders of sets.
const RUNS_PER_SERVER: u32 = 500;
/// Beyond so many, those that have been idle longest are stopped. It serves eight programs on
/// each thread.
const IDLE_PER_THREAD: usize = 8;
const REPLY_TIME: Duration = Duration::from_secs(20);

#[cfg(target_os = "linux")]
const NO_SIGPIPE: SendFlags = SendFlags::NOSIGNAL;
#[cfg(not(target_os = "linux"))]
const NO_SIGPIPE: SendFlags = SendFlags::empty();

pub(super) struct Servers {
    idle: Mutex<Vec<Server>>,
    most_idle: usize,
    /// The commands for which no server would start.
    refused: Mutex<Vec<Vec<OsString>>>,
}

pub(super) struct Server {
    /// The interpreter, its flags and the script.
    command: Vec<OsString>,
    pid: Pid,
    socket: UnixStream,
    runs: u32,
}

impl Servers {
    pub fn new(threads: usize) -> Self {
        let most_idle = IDLE_PER_THREAD * threads;
        Self { idle: Mutex::default(), most_idle, refused: Mutex::default() }
    }

    /// Starts a run as a fork, if it can be one. Its server is readable once it has ended.
    pub fn fork(
        &self,
        supervisor: &Supervisor,
        launch: &Launch,
        streams: &[Stream; 3],
    ) -> Option<(Server, Pid)> {
        let (command, arguments) = launch.words.split_at(launch.python_words?);
        // A server reads its script from our working directory.
        if launch.folder.is_some() && Path::new(command.last()?).is_relative() {
            return None;
        }
        let mut server = self.take_idle(command).or_else(|| self.start(supervisor, command))?;
        match server.fork(launch.folder, arguments, streams) {
            Ok(pid) => Some((server, pid)),
            Err(_) => {
                self.refuse(supervisor, server);
                None
            }
        }
    }

    /// Waits for the status and the peak memory of a server's fork, and takes the server back.
    pub fn collect(&self, supervisor: &Supervisor, mut server: Server) -> (ExitStatus, u64) {
        let Ok([status, peak]) = server.read_numbers() else {
            self.refuse(supervisor, server);
            return (ExitStatus::from_raw(Signal::KILL.as_raw()), 0);
        };
        let spent = if server.runs >= RUNS_PER_SERVER {
            Some(server)
        } else {
            let mut idle = lock(&self.idle);
            idle.push(server);
            (idle.len() > self.most_idle).then(|| idle.remove(0))
        };
        if let Some(server) = spent {
            supervisor.end_group(server.pid);
        }
        (ExitStatus::from_raw(status as i32), peak * PEAK_UNIT)
    }

    pub fn stop_all(&self, supervisor: &Supervisor) {
        for server in lock(&self.idle).drain(..) {
            supervisor.end_group(server.pid);
        }
    }

    fn take_idle(&self, command: &[OsString]) -> Option<Server> {
        let mut idle = lock(&self.idle);
        let index = idle.iter().rposition(|server| server.command == command)?;
        Some(idle.remove(index))
    }

    fn start(&self, supervisor: &Supervisor, command: &[OsString]) -> Option<Server> {
        if lock(&self.refused).iter().any(|refused| refused == command) {
            return None;
        }
        let mut server = Server::spawn(supervisor, command).ok()?;
        if server.socket.read_exact(&mut [0]).is_err() {
            self.refuse(supervisor, server);
            return None;
        }
        Some(server)
    }

    fn refuse(&self, supervisor: &Supervisor, server: Server) {
        supervisor.end_group(server.pid);
        lock(&self.refused).push(server.command);
    }
}

impl Server {
    fn spawn(supervisor: &Supervisor, words: &[OsString]) -> io::Result<Self> {
        let (socket, its_socket) = UnixStream::pair()?;
        socket.set_read_timeout(Some(REPLY_TIME))?;
        let script = words.len() - 1;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..script]).args(["-c", SOURCE]).arg(&words[script]);
        command.stdin(OwnedFd::from(its_socket)).stdout(system::file()?).stderr(system::file()?);
        let pid = supervisor.start_group(&mut command)?;
        Ok(Self { command: words.into(), pid, socket, runs: 0 })
    }

    fn fork(
        &mut self,
        folder: Option<&Path>,
        arguments: &[OsString],
        streams: &[Stream; 3],
    ) -> io::Result<Pid> {
        let folder = folder.map_or(OsStr::new(""), Path::as_os_str);
        let words = [folder].into_iter().chain(arguments.iter().map(OsString::as_os_str));
        let text: Vec<u8> = words.flat_map(|word| [word.as_bytes(), b"\0"].concat()).collect();
        let request = [&(text.len() as u64).to_le_bytes()[..], &text].concat();
        let streams = streams.each_ref().map(AsFd::as_fd);
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&streams));
        let sent = sendmsg(&self.socket, &[IoSlice::new(&request)], &mut attached, NO_SIGPIPE)?;
        self.socket.write_all(&request[sent..])?;
        self.runs += 1;
        let [pid] = self.read_numbers()?;
        let pid = i32::try_from(pid).ok().filter(|&pid| pid > 1).and_then(Pid::from_raw);
        pid.ok_or(io::ErrorKind::InvalidData.into())
    }

    fn read_numbers<const COUNT: usize>(&mut self) -> io::Result<[u64; COUNT]> {
        let mut numbers = [[0; 8]; COUNT];
        self.socket.read_exact(numbers.as_flattened_mut())?;
        Ok(numbers.map(u64::from_le_bytes))
    }
}

impl AsFd for Server {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
