"""Every use of a private name of Panel, or of Bokeh's server. docs/upgrading.md lists them."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import panel as pn
from panel.io.notebook import push
from panel.io.state import set_curdoc
from panel.models.esm import DataEvent, ESMEvent
from tornado.websocket import WebSocketHandler


class ComponentView(NamedTuple):
    """One rendering of a component: the id of its root, and its own Bokeh model."""

    root_id: str
    model: Any

    def send(self, message: dict[str, Any]) -> None:
        """Send `message` to this view alone. Panel's `_send_msg` would send it to every view."""
        if self.root_id not in pn.state._views:
            return
        _, _, document, comm = pn.state._views[self.root_id]
        send_event = partial(document.callbacks.send_event, ESMEvent(model=self.model, data=message))
        if comm:
            send_event()
            push(document, comm)
        elif document.session_context:
            document.add_next_tick_callback(send_event)


class MessagingComponent(pn.custom.JSComponent):
    """A component that exchanges messages with each of its views separately.

    It translates Panel's private hooks into four methods for a subclass to implement. All but `get_script_path` are
    called with `_lock` held.
    """

    #: The parameters that are not synchronised with the browser.
    unsynced_parameters: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._rename = dict.fromkeys(cls.unsynced_parameters)

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._lock = threading.RLock()

    @classmethod
    def get_script_path(cls) -> Path:
        """Return the component's bundled ES module."""
        raise NotImplementedError

    def open_view(self, document: Any, create_view: Callable[[dict[str, Any]], ComponentView]) -> ComponentView:
        """Return `create_view(constants)`, where `constants` are the values that the view's script starts with."""
        raise NotImplementedError

    def close_view(self, root_id: str | None) -> None:
        raise NotImplementedError

    def handle_message(self, document: Any, model: Any, message: Any) -> None:
        """Handle a message from the view that has the Bokeh `model`."""
        raise NotImplementedError

    @classmethod
    def _render_esm(cls, *_: Any, **__: Any) -> str:
        return cls.get_script_path().read_text("utf-8")

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        # Panel passes a script through a compiler that breaks private fields, unless it is named as a bundle.
        return super()._get_properties(doc) | {"bundle": self.get_script_path().name}

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        create_model = super()._get_model

        def create_view(constants: dict[str, Any]) -> ComponentView:
            self._constants = constants  # type: ignore[misc]
            model = create_model(doc, root, parent, comm)
            return ComponentView((root or model).ref["id"], model)

        with self._lock:
            return self.open_view(doc, create_view).model

    def _cleanup(self, root: Any = None) -> None:
        with self._lock:
            self.close_view(None if root is None else root.ref["id"])
            super()._cleanup(root)

    def _process_bokeh_event(self, document: Any, event: Any) -> None:
        """Panel's own method would flash the page's busy indicator on every frame."""
        if isinstance(event, DataEvent):
            with self._lock, set_curdoc(document):
                self.handle_message(document, event.model, event.data)


def create_detached_model(widget: Any, document: Any) -> Any:
    """Return the Bokeh model of a Panel `widget`, leaving no reference to it in Panel."""
    model = widget.get_root(document)
    widget._cleanup(model)
    del pn.state._views[model.ref["id"]]
    return model


def disable_nagle(document: Any) -> None:
    """Set TCP_NODELAY. Bokeh writes a message in parts, and the later ones would wait 40 ms for an ACK."""
    session = getattr(document.session_context, "session", None)
    for connection in getattr(session, "_subscribed_connections", ()):
        if isinstance(connection._socket, WebSocketHandler) and connection._socket.ws_connection:
            connection._socket.set_nodelay(True)
