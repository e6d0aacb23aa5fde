"""A small TCP load balancer, which can also lose replies."""

import itertools
import socket
import socketserver
import threading
from contextlib import suppress


class Balancer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, *ports):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.address = f"http://127.0.0.1:{self.server_address[1]}"
        self._ports, self._turns = ports, itertools.count()
        self.on_reply = lambda: True  # False hangs up instead
        self.unanswered = 0  # connections that a replica closed while it owed a reply
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def connect(self):
        """To the next replica that is up."""
        turn = next(self._turns) % len(self._ports)
        for port in self._ports[turn:] + self._ports[:turn]:
            with suppress(ConnectionRefusedError):
                return socket.create_connection(("127.0.0.1", port))
        raise ConnectionRefusedError

    def __exit__(self, *exception):
        self.shutdown()
        super().__exit__(*exception)


class _Relay(socketserver.BaseRequestHandler):
    owed = False

    def handle(self):
        with suppress(OSError), self.server.connect() as replica:
            threading.Thread(target=self._forward, args=(replica,), daemon=True).start()
            while (data := replica.recv(2**16)) and self.server.on_reply():
                self.owed = False
                self.request.sendall(data)
        self.server.unanswered += self.owed

    def _forward(self, replica):
        with suppress(OSError):
            while data := self.request.recv(2**16):
                self.owed = True
                replica.sendall(data)
            replica.shutdown(socket.SHUT_WR)
