"""Runs JSettlers' server in a network that has only loopback, for as long as our parent wants it.

The server listens on every interface, and has no option against that. This script takes the
number of a Unix socket, then the server's command with `{port}` in it. Over that socket it sends
the server's process id and one connection to the server. It kills the server when the socket
closes, which happens however the parent ends. It imports nothing of ours, so that it starts fast.
"""

import ctypes
import fcntl
import os
import select
import signal
import socket
import struct
import subprocess
import sys
from pathlib import Path

_LOOPBACK = "127.0.0.1"
_CLONE_NEWNET, _CLONE_NEWUSER = 0x40000000, 0x10000000
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None, use_errno=True)


def isolate() -> None:
    user, group = os.getuid(), os.getgid()
    if _libc.unshare(_CLONE_NEWNET) != 0:
        if _libc.unshare(_CLONE_NEWUSER | _CLONE_NEWNET) != 0:
            if [name for _, name in socket.if_nameindex()] == ["lo"]:
                return  # as in a container without a network
            sys.exit(
                "it listens on every interface, and no network namespace can be made for it "
                f"({os.strerror(ctypes.get_errno())}). Allow user namespaces, or use a container "
                "with --network none"
            )
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    acknowledge_at_once()


def acknowledge_at_once() -> None:
    """As `ip route replace local 127.0.0.1 dev lo table local quickack 1`, which not all have.

    The server does not set TCP_NODELAY, so it would wait 40 ms for each delayed acknowledgement.
    """
    new_route, request_create_replace = 24, 0x501
    local_table, by_kernel, host_scope, local_type = 255, 2, 254, 2
    destination, device, metrics, quickack = 1, 4, 8, 15
    route = (
        struct.pack(
            "8BI", socket.AF_INET, 32, 0, 0, local_table, by_kernel, host_scope, local_type, 0
        )
        + struct.pack("HH4s", 8, destination, socket.inet_aton(_LOOPBACK))
        + struct.pack("HHI", 8, device, socket.if_nametoindex("lo"))
        + struct.pack("HHHHI", 12, metrics, 8, quickack, 1)
    )
    header = struct.pack("IHHII", 16 + len(route), new_route, request_create_replace, 0, 0)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE) as kernel:
        kernel.send(header + route)


def serve(parent: socket.socket, command: list[str]) -> None:
    with socket.create_server((_LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen(
        [word.replace("{port}", str(port)) for word in command],
        preexec_fn=lambda: _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
    )
    try:
        while server.poll() is None and not select.select([parent], [], [], 0.1)[0]:
            with socket.socket() as connection:
                if connection.connect_ex((_LOOPBACK, port)) != 0:
                    continue
                socket.send_fds(parent, [str(server.pid).encode()], [connection.fileno()])
            parent.recv(1)
    finally:
        server.kill()
        server.wait()


if __name__ == "__main__":
    isolate()
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])
