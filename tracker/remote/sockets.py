"""Opening a port, with errors that the GM can act on."""

import os
import socket
from contextlib import suppress

from tracker.errors import Refused


def listening(address: str, port: int | None, usual_port: int) -> socket.socket:
    """Without a port, on the usual one, or on any that is free if that is in use."""
    try:
        family, *_, place = socket.getaddrinfo(address, None, type=socket.SOCK_STREAM)[0]
        if port is None:
            with suppress(OSError):
                return socket.create_server((place[0], usual_port, *place[2:]), family=family)
        return socket.create_server((place[0], port or 0, *place[2:]), family=family)
    except (socket.gaierror, UnicodeError) as error:
        raise Refused(
            f'"{address}" is not an address. Name one of this machine, or 0.0.0.0 for all.'
        ) from error
    except OSError as error:
        where = f"{address}, port {port}" if port else address
        raise Refused(f"Cannot listen on {where}: {os.strerror(error.errno or 0)}.") from error
