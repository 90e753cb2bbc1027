//! A program in a real pseudo-terminal, and the screen that a terminal would show of it.

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use pty_process::blocking::{self, Pty};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    pty: Option<Pty>,
    child: Child,
    parser: vt100::Parser,
    /// Everything that the program has written.
    pub output: Vec<u8>,
}

impl Terminal {
    pub fn start(mut command: Command, columns: u16, rows: u16) -> Self {
        let (pty, pts) = blocking::open().unwrap();
        pty.resize(pty_process::Size::new(rows, columns)).unwrap();
        command.env("TERM", "xterm-256color").env_remove("CI").env_remove("RUST_BACKTRACE");
        let child = blocking::Command::from(command).spawn(pts).unwrap();
        Self {
            pty: Some(pty),
            child,
            parser: vt100::Parser::new(size(rows), size(columns), 0),
            output: vec![],
        }
    }

    fn pty(&self) -> &Pty {
        self.pty.as_ref().expect("the terminal has been closed")
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.pty().write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn text(&self) -> String {
        self.parser.screen().contents()
    }

    /// Takes what the program has written, and gives `false` once it has closed the terminal.
    fn read(&mut self, since: Instant, awaited: &str) -> bool {
        assert!(since.elapsed() < PATIENCE, "waited in vain for {awaited}:\n{}", self.text());
        let pause = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
        if poll(&mut [PollFd::new(self.pty(), PollFlags::IN)], Some(&pause)) != Ok(1) {
            return true;
        }
        let mut bytes = [0; 1 << 14];
        let length = self.pty().read(&mut bytes).unwrap_or(0);
        self.parser.process(&bytes[..length]);
        self.output.extend(&bytes[..length]);
        length > 0
    }

    #[track_caller]
    pub fn wait_until(&mut self, awaited: &str, holds: impl Fn(&str) -> bool) -> &mut Self {
        let since = Instant::now();
        while !holds(&self.text()) {
            assert!(self.read(since, awaited), "it ended without {awaited}:\n{}", self.text());
        }
        self
    }

    /// Waits for some text, however many spaces part its words.
    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |screen| squeezed(screen).contains(text))
    }

    /// Waits until the recorder stands still before a tick.
    #[track_caller]
    pub fn stops_on(&mut self, tick: u64) -> &mut Self {
        let place = format!(" tick {tick} ");
        self.wait_until(&place, |screen| {
            let status = screen.lines().next().unwrap_or_default();
            status.contains(&place) && (status.contains("PAUSED") || status.contains("ENDED"))
        })
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(size(rows), size(columns));
        self.pty().resize(pty_process::Size::new(rows, columns)).unwrap();
        self
    }

    /// Waits for what answers a resize: the screen is cleared, drawn, and given its cursor.
    pub fn wait_for_a_picture(&mut self) {
        let (since, start) = (Instant::now(), self.output.len());
        let is_drawn = |text: &str| {
            text.split_once("\x1b[2J").is_some_and(|(_, rest)| rest.contains("\x1b[?25"))
        };
        while !is_drawn(&String::from_utf8_lossy(&self.output[start..])) {
            assert!(
                self.read(since, "a picture"),
                "it ended:\n{}",
                String::from_utf8_lossy(&self.output[start..])
            );
        }
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    /// Closes the terminal, as closing its window does.
    pub fn hang_up(&mut self) -> &mut Self {
        self.pty = None;
        self
    }

    pub fn finish(&mut self) -> ExitStatus {
        let since = Instant::now();
        while self.pty.is_some() && self.read(since, "the end") {}
        self.child.wait().unwrap()
    }

    /// Whether a shell would find the terminal as it left it.
    pub fn is_restored(&self) -> bool {
        let modes = tcgetattr(self.pty()).unwrap().local_modes;
        let screen = self.parser.screen();
        modes.contains(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG)
            && !screen.alternate_screen()
            && !screen.hide_cursor()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn size(cells: u16) -> std::num::NonZero<u16> {
    cells.try_into().unwrap()
}
