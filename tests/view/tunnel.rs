//! The printed `ssh -L`, through an sshd of the test's own on loopback.

use crate::{
    client::Viewer,
    page::eventually,
    run_copied,
    support::{Folder, SCENE},
};
use serde_json::json;
use std::{
    fs,
    net::{TcpListener, TcpStream},
    os::{fd::OwnedFd, unix::fs::MetadataExt},
    process::{Child, Command},
};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Makes a key for each side, and settings under which each trusts only the other's.
fn configure(folder: &Folder, sshd_port: u16) {
    for name in ["host", "user"] {
        let mut keygen = Command::new("ssh-keygen");
        assert!(
            keygen.args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(folder.path(name)).status().unwrap().success()
        );
    }
    folder.write("known_hosts", [b"node ".to_vec(), folder.read("host.pub")].concat());
    let [host, user, known_hosts] = ["host", "user", "known_hosts"].map(|name| folder.path(name).display().to_string());
    let server = format!(
        "HostKey {host}\nAuthorizedKeysFile {user}.pub\nStrictModes no\nAuthenticationMethods publickey\n\
         AllowTcpForwarding local\nMaxSessions 0\nLogLevel ERROR\n"
    );
    let client = format!(
        "HostName 127.0.0.1\nPort {sshd_port}\nHostKeyAlias node\nUserKnownHostsFile {known_hosts}\n\
         IdentityFile {user}\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\nExitOnForwardFailure yes\n\
         PermitLocalCommand yes\nLocalCommand touch connected\n"
    );
    folder.write("sshd_config", server);
    folder.write("ssh_config", client);
    // As root, sshd needs this folder, which only its service would make.
    if folder.path("host").metadata().unwrap().uid() == 0 {
        fs::create_dir_all("/run/sshd").unwrap();
    }
}

#[test]
#[ignore = "needs openssh-client and openssh-server"]
fn the_printed_tunnel_carries_the_page_moves_and_pictures() {
    let folder = Folder::with(SCENE);
    let mut command = folder.command("view scene.toml");
    command.env_remove("SLURM_SUBMIT_HOST");
    let mut viewer = Viewer::start(command);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    configure(&folder, listener.local_addr().unwrap().port());

    // Both ends are on one machine, so the near one needs another port.
    let near_port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let line = viewer.printed[2].replace(&format!("-L {}:", viewer.port), &format!("-L 127.0.0.1:{near_port}:"));
    let words = shlex::split(&line).unwrap();
    let mut ssh = Command::new(&words[0]);
    let ssh = Running(ssh.args(["-F", "ssh_config"]).args(&words[1..]).current_dir(folder.path("")).spawn().unwrap());
    let connection: TcpStream = eventually("ssh to call", || listener.accept().ok()).0;
    connection.set_nonblocking(false).unwrap();
    // Started as inetd would, it serves this one connection and never listens.
    let mut sshd = Command::new("/usr/sbin/sshd");
    sshd.args(["-i", "-e", "-f"]).arg(folder.path("sshd_config"));
    sshd.stdin(OwnedFd::from(connection.try_clone().unwrap())).stdout(OwnedFd::from(connection));
    let _sshd = Running(sshd.spawn().unwrap());
    eventually("the tunnel", || folder.has("connected").then_some(()));

    let own_port = std::mem::replace(&mut viewer.port, near_port);
    assert_eq!(viewer.send("GET", "/", "").0, 403);
    assert!(viewer.send("GET", &format!("/?{}", viewer.query), "").1.starts_with(b"<!doctype html>"));
    let picture = viewer.ask(json!({ "size": { "window": [400, 300] }, "orbit": [0.1, 0] })).finished();
    assert!(picture == run_copied(&folder, viewer.command()));

    drop(ssh);
    viewer.port = own_port;
    assert!(viewer.switch_to(0).finished() == picture, "the view outlasts its tunnel");
}
