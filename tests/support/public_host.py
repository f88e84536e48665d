"""Plays a public static host that sends `Access-Control-Allow-Origin: *`, as a sandboxed frame requires."""

from starlette.middleware.cors import CORSMiddleware

from livefig.dev import static_server


def run_public_host(site_directory):
    return static_server.serve_in_background(
        CORSMiddleware(static_server.create_app(site_directory), allow_origins=["*"])
    )
