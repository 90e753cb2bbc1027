//! A process that cannot outlive the harness, and neither can any that it starts.

use std::io;
use std::process::{Child, Command, ExitStatus};

pub(super) struct Group {
    pub child: Child,
    keeper: Option<Child>,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut keeper = keeper(command)?;
        let child = command.spawn().inspect_err(|_| dismiss(&mut keeper))?;
        Ok(Self { child, keeper })
    }

    /// How the child ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub fn kill(&mut self) {
        dismiss(&mut self.keeper);
        // These fail only if the child is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Starts a shell that leads a new process group, which `command` will join, and that kills the
/// group when its standard input closes. The kernel closes that however the harness ends, so this
/// works where no handler of ours would run.
#[cfg(unix)]
fn keeper(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let keeper = Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    command.process_group(keeper.id().cast_signed());
    Ok(Some(keeper))
}

#[cfg(not(unix))]
fn keeper(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

fn dismiss(keeper: &mut Option<Child>) {
    if let Some(mut keeper) = keeper.take() {
        // Waiting closes its standard input first.
        let _ = keeper.wait();
    }
}
