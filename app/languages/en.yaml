# The interface's strings. A translation keeps each key, and each {placeholder} of its string.

# Tools
play: Play
play_again: Play again
pause: Pause
step_back: Step back
single_step: Single step
reset: Reset
timeline: Timeline
timeline_position: Step {step} of {last_step}
copy_link: Copy link
embed: Embed
save: Save
save_help: Save a picture, a clip or the numbers
save_picture: Save a picture
save_charts: Save the charts
record_clip: Record a clip
record_video: Record a video
download_numbers: Download the numbers
full_screen: Full screen
leave_full_screen: Leave full screen
undo: Undo
undo_help: Take back your last change (Ctrl+Z)
nothing_to_undo: Nothing to undo
start_over: Start over
start_over_help: Return to how the figure opened, and forget your changes
changes_cleared: Your changes have been cleared.
restore_changes: Bring them back
discard_changes: Discard my changes
close: Close
cancel: Cancel
done: Done
dismiss: Dismiss
try_again: Try again

# Controls and readouts
more_settings: More settings
typed_value: "{label}, typed"
text_too_long: "{count} characters: too many to edit here."
seed: Seed
seed_help: The same seed and inputs give the same run.
facts: Facts
chart_description: Chart of {y} against {x}
hint_draw: Draw on the plot.
hint_drag_point: Drag the point.
hint_drag_points: Drag the points.
boolean_true: "Yes"
boolean_false: "No"
diverged: The run diverged. Reset it, or try gentler settings.

# Keyboard and touch
keys_pointer: Arrow keys move the pointer. Enter takes hold and lets go.
keys_pointer_alt: Alt and the arrow keys move the pointer. Enter takes hold and lets go.
keys_play: Space plays and pauses.
keys_timeline: Comma and full stop step back and forward.
swipe_draws: One finger draws, two scroll.
swipe_scrolls: Swipes scroll the page.
swipe_hint: To swipe inside the figure, tap it first
scroll: Scroll
draw: Draw

# Links and embedding
link_copied_toast: Link copied
link_copied: Link copied.
clipboard_denied: This page may not use the clipboard. The link is {url}
link_disclosure: It contains {items}, which anyone with the link, and this site’s host, can read.
link_consent: Include {items}, which anyone with the link, and this site’s host, can read.
link_overflow: It has no room for {items}.
link_item_state: what you drew or loaded
link_item_text: the text of “{label}”
copy_without_private: Copy without it
copy: Copy
copied: Copied
copy_selection: Copy the selection
copy_shortcut: Press Ctrl+C or ⌘C
embed_label: Embed this figure
embed_heading: Embed this figure as it stands
embed_element: Script and element
embed_element_note: Sizes itself, and follows your page’s theme.
embed_iframe: Plain iframe
embed_iframe_note: For pages that allow no scripts.
embed_local_note: These point at your own computer. Copy them from the published site.
embed_unsupported_note: Medium, Substack and e-mail allow neither. Save a picture or a clip for those.

# One HTML file
download_figure: Download this figure
download_figure_note: One HTML file that opens as the figure stands now, with no server and no network.
download_figure_work: Include my own data (the files, pictures and text that I added). Anyone who has the file can read it.
download_figure_edits: Include my changes to the code. The file opens with the original code, and runs mine only when its reader presses Run.
download_figure_confirm: Download
download_figure_progress: Preparing the file
single_file_about: About this figure, and licences
single_file_link_note: It names a file on this device, and works only here. To share the figure, choose “Download this figure” under Save.
single_file_embed_note: Upload this file to the same folder as your page, or change src to its address.
single_file_licences_note: This file contains the work below, each under its own terms.
single_file_truncated: This file is incomplete. Download it again.
single_file_damaged: This file is damaged, in its part {name}. Download it again.
frame_title: Interactive figure
hub_title: Python for the figures
open_figure: Open the figure
open_titled_figure: Open “{title}”

# Saving
recording: Recording
stop_recording: Stop and save
clip_still: The figure did not move, so the clip is a still picture.
clip_truncated: The clip ends early, at {size} MB.
video_unsupported: This browser cannot encode that kind of video. Try the other kind, or a GIF.
save_failed: Nothing was saved. {reason}
picture_too_large: The picture is too large for this browser.
save_script_failed: The script for this could not be downloaded. Check the connection, and reload the page.
csv_note: "The figure as it stood just now: everything, or one table."
csv_table: Table
csv_preview: The first rows
csv_all_tables: Everything
csv_option_one: "{name} (1 row)"
csv_option_other: "{name} ({count} rows)"
csv_download: Download CSV
download_help: No download? Get it another way
blocked_reason: "If no download began, the page that holds this figure forbids downloads: its frame’s sandbox lacks {token}."
blocked_picture: Right-click the picture, or press and hold it, to save or copy it. Or use Copy link, and save from the figure’s own page.
blocked_text: The file’s text
blocked_text_note: Paste it into a file of that name.
blocked_too_large: It is too large to copy from here. Use Copy link, and save from the figure’s own page.

# A reader's file
import_help: Choose a file, drop one on the figure, or paste cells from a spreadsheet.
import_privacy: It stays in your browser, unless you share it in a link.
import_text_label: Pasted text
import_text_placeholder: Paste here
import_progress: Reading…
import_choose: Choose a file
import_use_text: Use pasted text
import_failed: "Nothing was changed: {reason}."
import_script_failed: the script that reads files could not be downloaded. Reload the page to try again
import_too_large: the file is over {size} MB
import_unreadable: the file could not be read
workbook_empty: the workbook is empty
workbook_invalid: this is not an .xlsx workbook, or it is damaged. Save it as .xlsx or CSV
workbook_too_large: the workbook unpacks to over {size} MB
table_review: Review
table_heading: How the table is read
table_unchanged: Nothing has changed yet.
table_rows_help: Rows. The arrow keys move among them, and Space keeps one or leaves it out.
table_use: Use
table_use_line: Use line {line}
table_only_excluded: Show only those left out ({count})
table_range: "{first}–{last} of {count}"
table_previous: Previous rows
table_next: Next rows
table_last: Last rows

# Pictures, sounds, the camera and the microphone
media_privacy: It stays in your browser, and is never part of a link.
media_hosted: This figure runs on a server, so your pictures and sounds are sent to it.
media_samples: Samples
media_stop: Stop
media_file_empty: the file is empty
media_sample_failed: the sample could not be downloaded
picture_help: Choose a picture, drop one on the figure, or paste one, of up to {megapixels} megapixels and {size} MB.
picture_too_many_pixels: the picture is {width} × {height} pixels, and the limit is {limit} megapixels
picture_heic: this browser cannot read this HEIC picture. Save it as a JPEG, or open the page in Safari
picture_unsupported: this browser cannot read {format} pictures here. Save it as a PNG or a JPEG
picture_damaged: the {format} file is damaged or incomplete
picture_unknown_format: the file is not a JPEG, PNG, WebP, AVIF, GIF or BMP picture
sound_help: Choose a sound file of up to {size} MB, or drop one on the figure. Its first {seconds} s are used.
sound_too_long: the sound is over {minutes} minutes long
sound_undecodable: the file is damaged, or is not a sound that this browser can read, such as WAV, MP3 or FLAC
sound_truncated: Only the first {seconds} s of the sound are used.
sound_absent: There is no sound to play.
camera: Camera
camera_on: Camera on
camera_switch: Switch
microphone: Microphone
microphone_on: Microphone on
microphone_script_failed: its script was blocked or could not be downloaded
microphone_backlog: the figure fell more than {seconds} s behind the sound
device_starting: "{device}: starting…"
device_stopped: "{device}: {reason}."
device_denied: permission was refused. Allow it in the settings of your browser or system, then try again
device_denied_in_frame: permission was refused, by your browser or by the page around this figure. Allow it, or open the figure on its own page
device_frame_blocked: the page around this figure does not allow it. Open the figure on its own page, or add {device} to the frame’s allow attribute
device_policy_blocked: this page’s security policy does not allow it
device_insecure: browsers allow it only on pages whose address starts with https
device_unsupported: this browser does not support it
device_missing: none was found. Connect one, then try again
device_busy: it could not be started. Another program may be using it
device_disconnected: it was disconnected, or its permission was withdrawn

# Notices about a link's parameters
invalid_theme: theme must be light, dark or auto; got {value}.
invalid_paused: paused must be 1 or 0; got {value}.
invalid_step: step must be a whole number; got {value}.
missing_step: step must be a whole number; got nothing.
unknown_control: controls lists {name}, which this figure does not have.
step_without_timeline: "step was left out: this figure has no timeline."
step_timeout: Step {step} takes too long to reach, so this is step {reached}.

# Loading
loading: Loading
downloading_python: Downloading Python
starting_python: Starting Python
starting_model: Starting the model
connecting_to_python: Connecting to Python
waiting_for_python: Waiting for Python, which is busy or no longer running.

# Failures of the browser or the site
needs_javascript: This figure needs JavaScript to move.
scripts_not_run: This figure’s scripts have not run. The browser may be too old, or the site’s Content-Security-Policy may not allow {directive}.
file_protocol: Browsers do not run a site’s figures from a file:// address. Serve this folder, for instance with “livefig serve”, or make files that open directly with “livefig build --single-file”.
missing_feature: This browser lacks {feature}. The figure needs Chrome or Edge {chrome}, Firefox {firefox}, or Safari {safari}, or later.
trusted_types: This site’s Content-Security-Policy has require-trusted-types-for, which a figure’s pages must not have.
missing_cors: This frame may not load the figure’s files. Their server must send Access-Control-Allow-Origin.
policy_blocks: This site’s Content-Security-Policy blocks {subject}. It must allow {directive}.
policy_subject_frame: the figure’s frame
policy_subject_worker: the simulation’s worker
bokeh_blocked: This page is not allowed to run Bokeh’s script.
missing_src: "<live-fig> needs a src: the address of a figure’s page."
figure_not_found: There is no figure at {url}, or its server blocks it with X-Frame-Options, frame-ancestors or script-src.
unknown_figure: This site has no such figure.
webgl_missing: 3-D pictures are drawn with WebGL 2, which this browser lacks or has switched off.
webgl_lost: The browser took away the 3-D picture (its WebGL context).
stage_failed: The stage could not be made.
stage_fallback: "{reason} Another view is shown instead."

# Failures of a download
page_truncated: The download of this page was cut off.
download_failed: Could not download {name}. Check your connection.
download_stalled: The download of {name} stalled. Check your connection.
download_truncated: The download of {name} was cut off.
file_missing: The file {name} is missing from this site.
file_refused: The server refused {name} (error {status}).
file_mismatch: The server sent something other than {name}.
file_damaged: The file {name} arrived damaged.
file_not_offline: Python needs {name}, which is not among the files that this figure carries for use offline.
file_not_compiled: The file {name} arrived damaged, or this browser is too old to compile it.
hub_failed: The file {name} is missing, or its download stalled or was cut off.
texture_failed: The picture {name} could not be loaded.
mime_type_html: The server sent {name} with the wrong MIME type ({type}). The file may be missing.
mime_type_wrong: The server sent {name} with the wrong MIME type ({type}). It must send .js files as text/javascript.
mime_type_absent: no Content-Type
import_module_failed: "A script could not be downloaded or run: {reason}"
script_failed: "Could not run {name}: {reason}"
script_timeout: timed out

# Failures of a simulation
simulation_error: The simulation stopped with an error.
simulation_timeout: The simulation stopped responding for {seconds} seconds.
simulation_stopped: The simulation was stopped.
worker_boot_failed: The simulation’s worker ended or froze while Python was starting. Memory may be low.
worker_not_created: "The browser would not start a worker: {reason}"
worker_not_started: The browser would not start the simulation’s worker.
worker_crashed: "The simulation’s worker crashed: {reason}"
python_not_started: "Python could not start in this browser: {reason}"
python_crashed: "Python crashed: {reason}"
figure_restarted: Another figure stopped Python, so this one has begun again.
figure_closed: The figure was closed.
figure_removed: The figure was removed.
figure_moved: This figure is now running in another view.
connection_lost: The connection to the server was lost.
request_too_large: the server takes at most {count} characters at once

# Edit and run
editor_open: Edit and run
editor_open_file: Edit this file
editor_file: File
editor_file_edited: "{name} (edited)"
editor_code_label: Python source of {path}
editor_keys: Control or Command with Enter runs the code, and with ] or [ changes the indent. Tab leaves the editor.
editor_control_key: Ctrl
editor_run: Run
editor_stop: Stop
editor_stop_help: Stop your code
editor_revert: Revert
editor_revert_help: Return this file to the original
editor_revert_all: Revert all files
editor_download: Download
editor_download_help: Download your version as a project for livefig build
editor_close_help: Close the editor
editor_output: Printed output
editor_find: Find
editor_find_next: Next
editor_find_previous: Previous
editor_match_case: Match case
editor_replace: Replace
editor_replace_all: Replace all
editor_status_original: The original code is running.
editor_status_not_run: The original code is running. Press Run to try your edits.
editor_status_edited: Your code is running.
editor_status_earlier: An earlier version of your code is running.
editor_status_starting: Starting your code…
editor_status_blocked: Your code is still busy. If it is in an endless loop, press Stop.
editor_stopped: Stopped.
editor_timeout: Your code did not return within {seconds} s, so it was stopped.
editor_invalid_reply: Your code returned something that the page cannot show.
editor_called_from: Called from {name}
editor_plain_edited: "Edited, so running as plain Python, which is slower: {names}."
editor_plain_dependency: "Uses edited code, so running as plain Python, which is slower: {names}."
editor_plain_types: "Called with new types, so running as plain Python, which is slower: {names}."
editor_policy_subject: the sandbox that runs edited code
editor_sandbox_failed: The sandbox that runs edited code did not start.
editor_link_note: "Your edited code is not in it: it opens the original code."
editor_link_omits_state: It also leaves out what you have drawn or loaded.
editor_figure_edited: This figure is running your edited code.
editor_figure_failed: Your edited code failed, so an earlier version is running.
editor_work_changed: Your drawing or data changed while edited code was running.
editor_restore_work: Restore the earlier version
editor_not_stored: This browser cannot store your edits. Download them to keep them.
editor_draft_outdated: The author has changed {path} since you edited it, so your edits were not applied.
editor_draft_use: Use my version
editor_draft_download: Download it
editor_draft_delete: Delete it
editor_insert_solution: Insert the solution
editor_solution_replaced: The solution replaced your edits to {path}. Undo in the editor brings them back.
edit_dashboard: This change is not part of the model, so it has no effect here. It takes effect in the downloaded project.
edit_fixed_file: "{file} is part of livefig or of an installed package, so changes to it have no effect."
edit_not_drawn: The page does not show {names}. To show them, download the project and edit its dashboard.
edit_not_returned: The model no longer returns {names}, which the page may need.
edit_missing_module: This page has no module named {name}. It has NumPy, most of Python’s standard library, and the modules that the figure already uses. To use another, download the project.
edit_drawing_module: "{name} draws the dashboard when a site is built, and a model cannot import it."
edit_missing_model: The page looks for a model named {name}. Keep that name.
edit_default_hidden: "The new default of {name} does not apply, since a preset or another setting makes it {value}."
edit_value_clamped: "{name} was {previous}, which is outside its new bounds. It is now {value}."
edit_options_dropped: "{name} no longer has some of the options that you had selected."

# The site's pages
figures: Figures
gallery_one: One live figure to play with, and nothing to install.
gallery_other: "{count} live figures to play with, and nothing to install."
gallery_articles: Read
gallery_contents: Sections
gallery_index: Index of subjects
more_figures: More figures
all_figures: All figures
next_figure: Next
back_to_text: Back to the text
exercises_heading: Change the code
exercise_position: "{path}, line {line}"
exercise_open: Try it
exercise_solution: A solution
source_heading: The source
source_note: This is the Python that is running above.
settings_heading: Settings
settings_note: Any of these can go in the address, as {example}.
settings_all: All {count} settings
setting_summary: Takes {valid_values}; the default is {default}.
setting_no_default: none
footer: Made with livefig. Everything is computed on your device.
licences: Licences and credits
licences_note: This site redistributes the work below, each under its own terms.
