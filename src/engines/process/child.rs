//! One running engine program: lines in, lines out, and what to say when that goes wrong.
//!
//! Each of its three streams has a thread, so that no read or write can block the harness.

use std::collections::VecDeque;
use std::fmt::{Display, Write as _};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::Process;
use super::group::Group;
use super::wire::{self, Hello, Line, Received, Request};
use crate::engine::setup::lock;
use crate::{Error, Result};

const LINE_BYTES_MAX: usize = 64 << 20;
const STDERR_BYTES_KEPT: usize = 4096;
const STDERR_LINES_SHOWN: usize = 12;
const LINE_CHARACTERS_SHOWN: usize = 200;

/// How long a child gets to finish exiting, and its last words to arrive.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Child {
    process: Process,
    group: Group,
    /// `None` once its standard input is closed.
    requests: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    stderr_thread: JoinHandle<()>,
    /// The latest line from `latest` to `unread`, then what is still to be read.
    buffer: Vec<u8>,
    latest: usize,
    unread: usize,
    /// When patience runs out. The clock starts at the first wait, which most ticks never have.
    deadline: Option<Instant>,
    /// Whether it did run out.
    pub has_timed_out: bool,
}

impl Child {
    /// Starts the program, and has it introduce itself.
    pub fn greet(process: &Process) -> Result<(Self, Hello)> {
        let mut child = Self::spawn(process).map_err(|why| {
            let error = Error::new(format!("the engine `{process}` cannot be started: {why}"));
            error.help("build it first; a program in this folder is written as `./NAME`")
        })?;
        let answer: serde_json::Value = child.ask(&Request::Hello { protocol: wire::VERSION })?;
        match Hello::read(answer) {
            Ok(hello) => Ok((child, hello)),
            Err(why) => Err(child.rubbish(why)),
        }
    }

    fn spawn(process: &Process) -> io::Result<Self> {
        let program = Path::new(&process.program);
        let mut command = match &process.folder {
            Some(folder) if program.components().count() > 1 => Command::new(folder.join(program)),
            _ => Command::new(program),
        };
        if let Some(folder) = &process.folder {
            command.current_dir(folder);
        }
        command.args(&process.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(&mut command)?;
        let child = &mut group.child;
        let streams = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(errors)) = streams else { unreachable!() };

        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        // A failed write means that the child is gone, which reading from it reports.
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|it| stdin.write_all(&it)))?;
        let (chunks, output) = mpsc::sync_channel(16);
        thread::Builder::new()
            .spawn(move || drain(stdout, |it| chunks.send(it.to_vec()).is_ok()))?;
        let stderr = Arc::<Mutex<VecDeque<u8>>>::default();
        let tail = stderr.clone();
        let stderr_thread = thread::Builder::new().spawn(move || {
            drain(errors, |chunk| {
                let mut tail = lock(&tail);
                tail.extend(chunk);
                let excess = tail.len().saturating_sub(STDERR_BYTES_KEPT);
                tail.drain(..excess);
                true
            });
        })?;
        Ok(Self {
            process: process.clone(),
            group,
            requests: Some(requests),
            output,
            stderr,
            stderr_thread,
            buffer: Vec::new(),
            latest: 0,
            unread: 0,
            deadline: None,
            has_timed_out: false,
        })
    }

    /// Sends whole lines, and a `flush` after them.
    pub fn send(&self, mut lines: Vec<u8>) {
        Request::Flush.write(&mut lines);
        if let Some(requests) = &self.requests {
            let _ = requests.send(lines);
        }
    }

    /// Sends a request whose answer has no events, and reads that answer.
    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request<'_>) -> Result<T> {
        self.ask_line(&request.line())
    }

    pub fn ask_line<T: DeserializeOwned>(&mut self, line: &str) -> Result<T> {
        self.send(line.into());
        self.restart_clock();
        self.read(|line| line.answer()?.ok_or_else(|| "this request has no events".into()))
    }

    /// Reads the next line of an answer into `event`, or gives `false` if it was the last.
    pub fn event(&mut self, phase: &str, event: &mut Received) -> Result<bool> {
        self.read(|line| line.event(phase, event))
    }

    /// Gives the child its whole timeout again.
    pub fn restart_clock(&mut self) {
        self.deadline = None;
    }

    fn read<T>(&mut self, take: impl FnOnce(Line<'_>) -> Result<T, String>) -> Result<T> {
        self.next_line()?;
        let taken = match Line::parse(&self.buffer[self.latest..self.unread]) {
            Ok(Line { error: Some(message), .. }) => {
                let error = Error::new(message);
                self.kill();
                return Err(error);
            }
            line => line.and_then(take),
        };
        taken.map_err(|why| self.rubbish(why))
    }

    /// Moves on to the next line that is not blank.
    fn next_line(&mut self) -> Result<()> {
        let mut searched = 0;
        loop {
            let rest = &self.buffer[self.unread..];
            let Some(end) = memchr::memchr(b'\n', &rest[searched..]) else {
                searched = rest.len();
                self.fill()?;
                continue;
            };
            (self.latest, self.unread) = (self.unread, self.unread + searched + end + 1);
            if !self.buffer[self.latest..self.unread].trim_ascii().is_empty() {
                return Ok(());
            }
            searched = 0;
        }
    }

    fn fill(&mut self) -> Result<()> {
        self.buffer.drain(..self.latest);
        (self.latest, self.unread) = (0, self.unread - self.latest);
        if self.buffer.len() - self.unread > LINE_BYTES_MAX {
            self.take_unfinished_line();
            return Err(self.rubbish("a line is longer than the limit of 64 MiB"));
        }
        let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + self.process.timeout);
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.output.recv_timeout(left.min(GRACE)) {
                Ok(chunk) => {
                    self.buffer.extend(chunk);
                    return Ok(());
                }
                // A process that the child started may hold the stream open after it has died.
                Err(RecvTimeoutError::Timeout) if self.group.status().is_none() => {}
                Err(_) => return Err(self.died()),
            }
        }
        self.take_unfinished_line();
        self.has_timed_out = true;
        let seconds = self.process.timeout.as_secs_f64();
        Err(Error::new(
            self.obituary(format!("gave no answer within {seconds} s, and was stopped")),
        )
        .help("flush standard output on `flush`; if the engine is only slow, raise its timeout"))
    }

    fn take_unfinished_line(&mut self) {
        if self.unread < self.buffer.len() {
            (self.latest, self.unread) = (self.unread, self.buffer.len());
        }
    }

    fn died(&mut self) -> Error {
        self.take_unfinished_line();
        wait_until(|| self.group.status().is_some());
        let what = match self.group.status() {
            Some(status) => format!("ended before it answered ({status})"),
            None => "closed its standard output before it answered".to_owned(),
        };
        Error::crash(self.obituary(what))
    }

    /// The error for a latest line that breaks the protocol.
    pub fn rubbish(&mut self, why: impl Display) -> Error {
        Error::new(self.obituary(format!("broke the protocol: {why}"))).help(
            "standard output is for the protocol alone; print anything else to standard error",
        )
    }

    /// Stops the child, and says what happened along with the last that it wrote.
    fn obituary(&mut self, what: String) -> String {
        self.kill();
        wait_until(|| self.stderr_thread.is_finished());
        let mut message = format!("the engine `{}` {what}", self.process);
        let errors = Vec::from(lock(&self.stderr).clone());
        let latest = self.buffer[self.latest..self.unread].trim_ascii();
        let latest = &latest[..latest.len().min(4 * LINE_CHARACTERS_SHOWN + 4)];
        for (stream, bytes) in [("output", latest), ("error", &errors)] {
            let text = String::from_utf8_lossy(bytes);
            let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
            if !lines.is_empty() {
                let _ = write!(message, "\nlast on its standard {stream}:");
            }
            for line in &lines[lines.len().saturating_sub(STDERR_LINES_SHOWN)..] {
                let shown: String = line.chars().take(LINE_CHARACTERS_SHOWN).collect();
                let cut = if shown.len() < line.len() { "..." } else { "" };
                let _ = write!(message, "\n  | {}{cut}", shown.replace('\t', "    "));
            }
        }
        message
    }

    pub fn kill(&mut self) {
        self.group.kill();
        self.requests = None;
    }
}

/// A child that is between requests may exit by itself, as coverage and leak checkers need.
impl Drop for Child {
    fn drop(&mut self) {
        if self.requests.take().is_some() {
            let _ = self.output.recv_timeout(GRACE);
        }
    }
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Hands on what a stream gives, until it ends or `take` wants no more.
fn drain(mut stream: impl Read, mut take: impl FnMut(&[u8]) -> bool) {
    let mut chunk = vec![0; 64 << 10];
    loop {
        match stream.read(&mut chunk) {
            Ok(length) if length > 0 && take(&chunk[..length]) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
