"""Runs a throwaway WordPress from Debian's packages, under Apache and MariaDB, with a post for each recipe."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

SOURCE = Path("/usr/share/wordpress")
MODULES = Path("/usr/lib/apache2/modules")
CONFIG = """<?php
define('DB_NAME', 'test'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:{database}');
define('WP_HOME', '{base_url}'); define('WP_SITEURL', '{base_url}');
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
"""
INSTALL = """
define('WP_INSTALLING', true);
function wp_new_blog_notification() {}
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';
wp_set_current_user(wp_install('A blog', 'author', 'author@example.com', false)['user_id']);
update_option('show_avatars', 0);
foreach (array_slice($argv, 1) as $content) {
    $post = ['post_title' => 'A runaway planet', 'post_content' => $content, 'post_status' => 'publish'];
    echo wp_insert_post($post), ' ';
}
"""
APACHE = """
ServerName {host}
Listen {host}
PidFile {directory}/apache.pid
ErrorLog {directory}/apache.log
User www-data
Group www-data
{modules}
TypesConfig /etc/mime.types
DocumentRoot {directory}/www
DirectoryIndex index.php index.html
AddHandler application/x-httpd-php .php
<Directory {directory}/www>
  AllowOverride FileInfo
</Directory>
"""


@contextmanager
def run_wordpress(directory: Path, base_url: str, contents: list[str]) -> Iterator[list[str]]:
    """Serve `directory`/www with WordPress at `base_url`, and yield the URL of a post for each of `contents`."""
    www, data, database = directory / "www", f"--datadir={directory / 'data'}", directory / "database.sock"
    shutil.copytree(SOURCE, www, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".htaccess", "plugins"))
    (www / "wp-config.php").write_text(CONFIG.format(database=database, base_url=base_url))
    names = ("mpm_prefork", "authz_core", "dir", "mime", "headers")
    modules = {name: MODULES / f"mod_{name}.so" for name in names} | {"php": next(MODULES.glob("libphp*.so"))}
    loads = "\n".join(f"LoadModule {name}_module {path}" for name, path in modules.items())
    url = urlsplit(base_url)
    (directory / "apache.conf").write_text(APACHE.format(host=url.netloc, directory=directory, modules=loads))
    subprocess.run(["mariadb-install-db", "--no-defaults", data], check=True, capture_output=True)
    with ExitStack() as servers:
        options = [data, f"--socket={database}", f"--user={os.getuid()}", "--skip-networking", "--skip-grant-tables"]
        servers.enter_context(_run_server(["mariadbd", "--no-defaults", *options], socket.AF_UNIX, str(database)))
        apache = ["apache2", "-f", str(directory / "apache.conf"), "-DFOREGROUND"]
        servers.enter_context(_run_server(apache, socket.AF_INET, (url.hostname, url.port)))
        posts = subprocess.check_output(["php", "-r", INSTALL, "--", *contents], cwd=www, text=True)
        yield [f"{base_url}/?p={number}" for number in posts.split()]


@contextmanager
def _run_server(command: list[str], family: socket.AddressFamily, address: str | tuple[object, ...]) -> Iterator[None]:
    """Run a server, and wait until it answers."""
    # Apache signals its whole process group when it stops, so each server has its own.
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            with socket.socket(family) as probe:
                while probe.connect_ex(address):
                    if process.poll() is not None:
                        raise RuntimeError(f"this stopped before it was ready: {' '.join(command)}")
                    time.sleep(0.1)
            yield
        finally:
            process.terminate()
