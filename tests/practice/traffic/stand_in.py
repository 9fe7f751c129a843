"""An upstream on loopback that answers each request as a test tells it to, and a TLS front."""

import select
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.close_connection = True
        self.server.requests.append(self)
        with suppress(ConnectionError):
            self.server.behave(self)

    do_GET = do_POST

    def begin(self, status=200, content_type="text/event-stream", headers=()):
        self.send_response(status)
        framing = {"Content-Type": content_type, "Transfer-Encoding": "chunked"}
        for name, value in (framing | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()

    def write(self, chunk):
        """Send a chunk. An empty one ends the body."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def answer(self, status, body, content_type="application/json", headers=()):
        self.begin(status, content_type, headers)
        for chunk in [body, b""] if body else [b""]:
            self.write(chunk)

    def wait_for_hang_up(self):
        with suppress(ConnectionError):
            self.rfile.read(1)
        self.server.hung_up.set()

    def log_message(self, *args):
        pass


@contextmanager
def stand_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def tls_front(port, folder):
    """Yield an HTTPS origin that leads to the port, and the file of its certificate."""
    pem = folder / "front.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=front -days 1 -addext"
    options = ["subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)

    def pipe(plain, address, server):
        with (
            suppress(OSError),
            context.wrap_socket(plain, server_side=True) as client,
            socket.create_connection(("127.0.0.1", port)) as site,
        ):
            other = {client: site, site: client}
            while data := (ready := select.select(other, [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)

    with ThreadingHTTPServer(("127.0.0.1", 0), pipe) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}", str(pem)
        server.shutdown()
