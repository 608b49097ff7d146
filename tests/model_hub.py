"""A stand-in for huggingface.co on this computer, with a slim ResNet-18 of random weights."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
from huggingface_hub import constants
from safetensors.numpy import save

from mlexplorer.data.features import pretrained_weights
from mlexplorer.numerics.extractors import ResNet18

WIDTH = 12


def slim_weights():
    rng, arrays = np.random.default_rng(0), {}
    layers = [("conv1", "bn1", 3, 7)]
    for block in (f"layer{stage}.{index}" for stage in range(1, 5) for index in range(2)):
        layers += [(f"{block}.conv{n}", f"{block}.bn{n}", WIDTH, 3) for n in (1, 2)]
        if block.endswith(".0") and block != "layer1.0":
            layers.append((f"{block}.downsample.0", f"{block}.downsample.1", WIDTH, 1))
    for conv, norm, channels, side in layers:
        arrays[f"{conv}.weight"] = rng.normal(0, 1 / side / channels**0.5, (WIDTH, channels, side, side))
        arrays |= {f"{norm}.{key}": rng.random(WIDTH) + 0.5 for key in ("weight", "running_var")}
        arrays |= {f"{norm}.{key}": rng.normal(0, 0.1, WIDTH) for key in ("bias", "running_mean")}
    arrays["fc.weight"] = np.zeros((1_000, 200))  # so that it comes in several pieces
    return save({name: each.astype(np.float32) for name, each in arrays.items()})


@contextmanager
def serving(folder, monkeypatch):
    """With an empty cache. `requests` lists what was asked of it, and `is_down` makes it refuse."""
    content = slim_weights()
    hub = SimpleNamespace(content=content, requests=[], is_down=False)
    digest = hashlib.sha256(content).hexdigest()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            hub.requests.append(self.path)
            self.send_response(403 if hub.is_down else 200)
            headers = {"ETag": digest, "X-Repo-Commit": pretrained_weights._REVISION, "Content-Length": len(content)}
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # a cancelled download hangs up
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for owner, name, value in [
            (constants, "ENDPOINT", address),
            (constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"),
            (constants, "HF_HUB_CACHE", str(folder / "cache")),
            (constants, "HF_HUB_OFFLINE", False),
            (pretrained_weights, "_SHA256", digest),
            (pretrained_weights, "_BYTES", len(content)),
            (pretrained_weights, "_chosen", []),
            (ResNet18, "FEATURES", WIDTH),
        ]:
            monkeypatch.setattr(owner, name, value)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        server.shutdown()
