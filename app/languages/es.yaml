# Spanish. A language model wrote this translation, and no fluent speaker has reviewed it.
play: Reproducir
play_again: Volver a reproducir
pause: Pausar
step_back: Retroceder un paso
single_step: Avanzar un paso
reset: Reiniciar
timeline: Línea de tiempo
timeline_position: Paso {step} de {last_step}
copy_link: Copiar enlace
embed: Insertar
save: Guardar
save_help: Guardar una imagen, un clip o los datos
save_picture: Guardar una imagen
save_charts: Guardar los gráficos
record_clip: Grabar un clip
record_video: Grabar un vídeo
download_numbers: Descargar los datos
full_screen: Pantalla completa
leave_full_screen: Salir de pantalla completa
undo: Deshacer
undo_help: Deshacer el último cambio (Ctrl+Z)
nothing_to_undo: No hay nada que deshacer
start_over: Restablecer
start_over_help: Volver al estado inicial de la figura y descartar tus cambios
changes_cleared: Se han borrado tus cambios.
restore_changes: Recuperarlos
discard_changes: Descartar mis cambios
close: Cerrar
cancel: Cancelar
done: Listo
dismiss: Cerrar
try_again: Reintentar
more_settings: Más ajustes
typed_value: "{label}, por teclado"
text_too_long: "{count} caracteres: demasiados para editarlos aquí."
seed: Semilla
seed_help: La misma semilla y las mismas entradas dan el mismo resultado.
facts: Datos
chart_description: Gráfico de {y} frente a {x}
hint_draw: Dibuja sobre el gráfico.
hint_drag_point: Arrastra el punto.
hint_drag_points: Arrastra los puntos.
boolean_true: Sí
boolean_false: "No"
diverged: La simulación ha divergido. Reiníciala o prueba ajustes más moderados.
keys_pointer: Las flechas mueven el puntero. Intro agarra y suelta.
keys_pointer_alt: Alt y las flechas mueven el puntero. Intro agarra y suelta.
keys_play: Espacio reproduce y pausa.
keys_timeline: La coma y el punto retroceden y avanzan un paso.
swipe_draws: Un dedo dibuja, dos desplazan.
swipe_scrolls: Deslizar mueve la página.
swipe_hint: Para deslizar dentro de la figura, tócala primero
scroll: Desplazar
draw: Dibujar
link_copied_toast: Enlace copiado
link_copied: Enlace copiado.
clipboard_denied: Esta página no puede usar el portapapeles. El enlace es {url}
link_disclosure: Contiene {items}, que podrán leer quien tenga el enlace y el servidor de este sitio.
link_consent: Incluir {items}, que podrán leer quien tenga el enlace y el servidor de este sitio.
link_overflow: No tiene espacio para {items}.
link_item_state: lo que has dibujado o cargado
link_item_text: el texto de «{label}»
copy_without_private: Copiar sin eso
copy: Copiar
copied: Copiado
copy_selection: Copia la selección
copy_shortcut: Pulsa Ctrl+C o ⌘C
embed_label: Insertar esta figura
embed_heading: Insertar esta figura tal como está
embed_element: Script y elemento
embed_element_note: Ajusta su tamaño y sigue el tema de tu página.
embed_iframe: Iframe simple
embed_iframe_note: Para páginas que no admiten scripts.
embed_local_note: Estos apuntan a tu propio equipo. Cópialos desde el sitio publicado.
embed_unsupported_note: Medium, Substack y el correo no admiten ninguno. Para ellos, guarda una imagen o un clip.

download_figure: Descargar esta figura
download_figure_note: Un solo archivo HTML que abre la figura tal como está ahora, sin servidor ni conexión.
download_figure_work: Incluir mis propios datos (los archivos, imágenes y textos que añadí). Quien tenga el archivo podrá leerlos.
download_figure_edits: Incluir mis cambios en el código. El archivo se abre con el código original y solo ejecuta el mío cuando su lector pulsa Ejecutar.
download_figure_confirm: Descargar
download_figure_progress: Preparando el archivo
single_file_about: Sobre esta figura y sus licencias
single_file_link_note: Apunta a un archivo de este dispositivo y solo funciona aquí. Para compartir la figura, elige «Descargar esta figura» en Guardar.
single_file_embed_note: Sube este archivo a la misma carpeta que tu página, o cambia src por su dirección.
single_file_licences_note: Este archivo contiene las obras siguientes, cada una con sus propias condiciones.
single_file_truncated: Este archivo está incompleto. Descárgalo de nuevo.
single_file_damaged: Este archivo está dañado, en su parte {name}. Descárgalo de nuevo.
frame_title: Figura interactiva
hub_title: Python para las figuras
open_figure: Abrir la figura
open_titled_figure: Abrir «{title}»
recording: Grabando
stop_recording: Parar y guardar
clip_still: La figura no se ha movido, así que el clip es una imagen fija.
clip_truncated: El clip termina antes de tiempo, al llegar a {size} MB.
video_unsupported: Este navegador no puede codificar ese tipo de vídeo. Prueba el otro tipo o un GIF.
save_failed: No se ha guardado nada. {reason}
picture_too_large: La imagen es demasiado grande para este navegador.
save_script_failed: No se ha podido descargar el script necesario. Comprueba la conexión y recarga la página.
csv_note: "La figura tal como estaba hace un momento: todo, o una sola tabla."
csv_table: Tabla
csv_preview: Las primeras filas
csv_all_tables: Todo
csv_option_one: "{name} (1 fila)"
csv_option_other: "{name} ({count} filas)"
csv_download: Descargar CSV
download_help: ¿No se descarga? Obtenlo de otra forma
blocked_reason: "Si no ha empezado la descarga, la página que contiene esta figura las prohíbe: al sandbox de su marco le falta {token}."
blocked_picture: Haz clic derecho en la imagen, o mantenla pulsada, para guardarla o copiarla. O usa Copiar enlace y guárdala desde la página de la figura.
blocked_text: El texto del archivo
blocked_text_note: Pégalo en un archivo con ese nombre.
blocked_too_large: Es demasiado grande para copiarlo desde aquí. Usa Copiar enlace y guárdalo desde la página de la figura.
import_help: Elige un archivo, suéltalo sobre la figura o pega celdas de una hoja de cálculo.
import_privacy: No sale de tu navegador, salvo que lo compartas en un enlace.
import_text_label: Texto pegado
import_text_placeholder: Pega aquí
import_progress: Leyendo…
import_choose: Elegir un archivo
import_use_text: Usar el texto pegado
import_failed: "No se ha cambiado nada: {reason}."
import_script_failed: no se ha podido descargar el script que lee archivos. Recarga la página para reintentarlo
import_too_large: el archivo supera los {size} MB
import_unreadable: no se ha podido leer el archivo
workbook_empty: el libro está vacío
workbook_invalid: no es un libro .xlsx, o está dañado. Guárdalo como .xlsx o CSV
workbook_too_large: el libro descomprimido supera los {size} MB
table_review: Revisar
table_heading: Cómo se lee la tabla
table_unchanged: Aún no ha cambiado nada.
table_rows_help: Filas. Las flechas las recorren, y Espacio incluye o excluye una.
table_use: Usar
table_use_line: Usar la línea {line}
table_only_excluded: Mostrar solo las excluidas ({count})
table_range: "{first}–{last} de {count}"
table_previous: Filas anteriores
table_next: Filas siguientes
table_last: Últimas filas
invalid_theme: theme debe ser light, dark o auto; se recibió {value}.
invalid_paused: paused debe ser 1 o 0; se recibió {value}.
invalid_step: step debe ser un número entero; se recibió {value}.
missing_step: step debe ser un número entero; no se recibió nada.
unknown_control: controls incluye {name}, que esta figura no tiene.
step_without_timeline: "Se ha omitido step: esta figura no tiene línea de tiempo."
step_timeout: Se tarda demasiado en llegar al paso {step}, así que este es el paso {reached}.
loading: Cargando
downloading_python: Descargando Python
starting_python: Iniciando Python
starting_model: Iniciando el modelo
connecting_to_python: Conectando con Python
waiting_for_python: Esperando a Python, que está ocupado o ya no se ejecuta.
needs_javascript: Esta figura necesita JavaScript para moverse.
scripts_not_run: Los scripts de esta figura no se han ejecutado. Puede que el navegador sea demasiado antiguo o que la Content-Security-Policy del sitio no permita {directive}.
file_protocol: Los navegadores no ejecutan las figuras de un sitio desde una dirección file://. Sirve esta carpeta, por ejemplo con «livefig serve», o crea archivos que se abren directamente con «livefig build --single-file».
missing_feature: A este navegador le falta {feature}. La figura necesita Chrome o Edge {chrome}, Firefox {firefox} o Safari {safari}, o una versión posterior.
trusted_types: La Content-Security-Policy de este sitio tiene require-trusted-types-for, que las páginas de una figura no deben tener.
missing_cors: Este marco no puede cargar los archivos de la figura. Su servidor debe enviar Access-Control-Allow-Origin.
policy_blocks: La Content-Security-Policy de este sitio bloquea {subject}. Debe permitir {directive}.
policy_subject_frame: el marco de la figura
policy_subject_worker: el worker de la simulación
bokeh_blocked: Esta página no tiene permiso para ejecutar el script de Bokeh.
missing_src: "<live-fig> necesita un src: la dirección de la página de una figura."
figure_not_found: No hay ninguna figura en {url}, o su servidor la bloquea con X-Frame-Options, frame-ancestors o script-src.
unknown_figure: Este sitio no tiene esa figura.
webgl_missing: Las imágenes 3D se dibujan con WebGL 2, que este navegador no tiene o ha desactivado.
webgl_lost: El navegador ha retirado la imagen 3D (su contexto WebGL).
stage_failed: No se ha podido crear el área de dibujo.
stage_fallback: "{reason} Se muestra otra vista en su lugar."
page_truncated: La descarga de esta página se ha interrumpido.
download_failed: No se ha podido descargar {name}. Comprueba tu conexión.
download_stalled: La descarga de {name} se ha detenido. Comprueba tu conexión.
download_truncated: La descarga de {name} se ha interrumpido.
file_missing: Falta el archivo {name} en este sitio.
file_refused: El servidor ha denegado {name} (error {status}).
file_mismatch: El servidor ha enviado algo distinto de {name}.
file_damaged: El archivo {name} ha llegado dañado.
file_not_offline: Python necesita {name}, que no está entre los archivos que esta figura lleva para usarse sin conexión.
file_not_compiled: El archivo {name} ha llegado dañado, o este navegador es demasiado antiguo para compilarlo.
hub_failed: Falta el archivo {name}, o su descarga se ha detenido o interrumpido.
texture_failed: No se ha podido cargar la imagen {name}.
mime_type_html: El servidor ha enviado {name} con un tipo MIME incorrecto ({type}). Puede que falte el archivo.
mime_type_wrong: El servidor ha enviado {name} con un tipo MIME incorrecto ({type}). Debe enviar los archivos .js como text/javascript.
mime_type_absent: sin Content-Type
import_module_failed: "No se ha podido descargar o ejecutar un script: {reason}"
script_failed: "No se ha podido ejecutar {name}: {reason}"
script_timeout: se agotó el tiempo de espera
simulation_error: La simulación se ha detenido por un error.
simulation_timeout: La simulación ha dejado de responder durante {seconds} segundos.
simulation_stopped: Se ha detenido la simulación.
worker_boot_failed: El worker de la simulación terminó o se bloqueó al iniciar Python. Puede que falte memoria.
worker_not_created: "El navegador no ha iniciado un worker: {reason}"
worker_not_started: El navegador no ha iniciado el worker de la simulación.
worker_crashed: "El worker de la simulación ha fallado: {reason}"
python_not_started: "Python no ha podido iniciarse en este navegador: {reason}"
python_crashed: "Python ha fallado: {reason}"
figure_restarted: Otra figura ha detenido Python, así que esta ha vuelto a empezar.
figure_closed: Se ha cerrado la figura.
figure_removed: Se ha quitado la figura.
figure_moved: Esta figura se ejecuta ahora en otra vista.
connection_lost: Se ha perdido la conexión con el servidor.
request_too_large: el servidor acepta como máximo {count} caracteres a la vez
figures: Figuras
gallery_one: Una figura interactiva para experimentar, sin instalar nada.
gallery_other: "{count} figuras interactivas para experimentar, sin instalar nada."
gallery_articles: Para leer
gallery_contents: Secciones
gallery_index: Índice de temas
more_figures: Más figuras
all_figures: Todas las figuras
next_figure: Siguiente
back_to_text: Volver al texto
exercises_heading: Cambia el código
exercise_position: "{path}, línea {line}"
exercise_open: Probar
exercise_solution: Una solución
source_heading: El código fuente
source_note: Este es el código Python que se ejecuta arriba.
settings_heading: Ajustes
settings_note: Cualquiera de ellos puede ir en la dirección, como {example}.
settings_all: Todos los ajustes ({count})
setting_summary: Admite {valid_values}; el valor predeterminado es {default}.
setting_no_default: ninguno
footer: Hecho con livefig. Todo se calcula en tu dispositivo.
licences: Licencias y créditos
licences_note: Este sitio redistribuye las obras siguientes, cada una con sus propias condiciones.
valid_boolean: true o false
valid_option: uno de {options}
valid_options: una lista con valores de {options}
valid_text: un texto de {count} caracteres como máximo
valid_date: una fecha entre {minimum} y {maximum}
valid_number: un número entre {minimum} y {maximum}
valid_integer: un número entero entre {minimum} y {maximum}
invalid_value: "{name} debe ser {valid_values}; se recibió {value}"
empty_value: un valor vacío
constant_setting: "{name} es constante"
default_in_use: "{reason}. Se usa el valor predeterminado."
work_not_restored: "No se ha podido restaurar tu trabajo guardado: {reason}."
state_not_restored: "Se ha omitido el estado del enlace: {reason}."
state_mismatch: no corresponde a esta figura

media_privacy: No sale de tu navegador y nunca forma parte de un enlace.
media_hosted: Esta figura se ejecuta en un servidor, así que tus imágenes y sonidos se envían a él.
media_samples: Ejemplos
media_stop: Parar
media_file_empty: el archivo está vacío
media_sample_failed: no se ha podido descargar el ejemplo
picture_help: Elige una imagen, suéltala sobre la figura o pégala, de hasta {megapixels} megapíxeles y {size} MB.
picture_too_many_pixels: la imagen tiene {width} × {height} píxeles y el límite es de {limit} megapíxeles
picture_heic: este navegador no puede leer esta imagen HEIC. Guárdala como JPEG o abre la página en Safari
picture_unsupported: este navegador no puede leer aquí imágenes {format}. Guárdala como PNG o JPEG
picture_damaged: el archivo {format} está dañado o incompleto
picture_unknown_format: el archivo no es una imagen JPEG, PNG, WebP, AVIF, GIF ni BMP
sound_help: Elige un archivo de sonido de hasta {size} MB o suéltalo sobre la figura. Se usan sus primeros {seconds} s.
sound_too_long: el sonido dura más de {minutes} minutos
sound_undecodable: el archivo está dañado o no es un sonido que este navegador pueda leer, como WAV, MP3 o FLAC
sound_truncated: Solo se usan los primeros {seconds} s del sonido.
sound_absent: No hay ningún sonido que reproducir.
camera: Cámara
camera_on: Cámara activada
camera_switch: Cambiar
microphone: Micrófono
microphone_on: Micrófono activado
microphone_script_failed: su script se ha bloqueado o no se ha podido descargar
microphone_backlog: la figura se ha retrasado más de {seconds} s respecto al sonido
device_starting: "{device}: iniciando…"
device_stopped: "{device}: {reason}."
device_denied: se ha denegado el permiso. Concédelo en los ajustes del navegador o del sistema y vuelve a intentarlo
device_denied_in_frame: el navegador o la página que contiene esta figura ha denegado el permiso. Concédelo o abre la figura en su propia página
device_frame_blocked: la página que contiene esta figura no lo permite. Abre la figura en su propia página o añade {device} al atributo allow del marco
device_policy_blocked: la política de seguridad de esta página no lo permite
device_insecure: los navegadores solo lo permiten en páginas cuya dirección empieza por https
device_unsupported: este navegador no lo admite
device_missing: no se ha encontrado el dispositivo. Conéctalo y vuelve a intentarlo
device_busy: no se ha podido iniciar. Puede que otro programa esté usando el dispositivo
device_disconnected: se ha desconectado o se ha retirado su permiso

editor_open: Editar y ejecutar
editor_open_file: Editar este archivo
editor_file: Archivo
editor_file_edited: "{name} (editado)"
editor_code_label: Código Python de {path}
editor_keys: Control o Comando con Intro ejecuta el código, y con ] o [ cambia la sangría. Tab sale del editor.
editor_control_key: Ctrl
editor_run: Ejecutar
editor_stop: Detener
editor_stop_help: Detener tu código
editor_revert: Restaurar
editor_revert_help: Volver al original de este archivo
editor_revert_all: Restaurar todos
editor_download: Descargar
editor_download_help: Descargar tu versión como proyecto para livefig build
editor_close_help: Cerrar el editor
editor_output: Salida impresa
editor_find: Buscar
editor_find_next: Siguiente
editor_find_previous: Anterior
editor_match_case: Distinguir mayúsculas
editor_replace: Reemplazar
editor_replace_all: Reemplazar todo
editor_status_original: Se ejecuta el código original.
editor_status_not_run: Se ejecuta el código original. Pulsa Ejecutar para probar tus cambios.
editor_status_edited: Se ejecuta tu código.
editor_status_earlier: Se ejecuta una versión anterior de tu código.
editor_status_starting: Iniciando tu código…
editor_status_blocked: Tu código sigue ocupado. Si está en un bucle infinito, pulsa Detener.
editor_stopped: Detenido.
editor_timeout: Tu código no terminó en {seconds} s y se ha detenido.
editor_invalid_reply: Tu código devolvió algo que la página no puede mostrar.
editor_called_from: Llamado desde {name}
editor_plain_edited: "Editado, por lo que se ejecuta como Python normal, más lento: {names}."
editor_plain_dependency: "Usa código editado, por lo que se ejecuta como Python normal, más lento: {names}."
editor_plain_types: "Llamado con tipos nuevos, por lo que se ejecuta como Python normal, más lento: {names}."
editor_policy_subject: el entorno aislado que ejecuta el código editado
editor_sandbox_failed: El entorno aislado que ejecuta el código editado no se ha iniciado.
editor_link_note: "No incluye tu código editado: abre el código original."
editor_link_omits_state: Tampoco incluye lo que has dibujado o cargado.
editor_figure_edited: Esta figura ejecuta tu código editado.
editor_figure_failed: Tu código editado falló, así que se ejecuta una versión anterior.
editor_work_changed: Tu dibujo o tus datos cambiaron mientras se ejecutaba código editado.
editor_restore_work: Restaurar la versión anterior
editor_not_stored: Este navegador no puede guardar tus cambios. Descárgalos para conservarlos.
editor_draft_outdated: El autor ha cambiado {path} desde que lo editaste, así que tus cambios no se han aplicado.
editor_draft_use: Usar mi versión
editor_draft_download: Descargarla
editor_draft_delete: Eliminarla
editor_insert_solution: Insertar la solución
editor_solution_replaced: La solución ha reemplazado tus cambios en {path}. Deshacer en el editor los recupera.
edit_dashboard: Este cambio no forma parte del modelo, así que aquí no tiene efecto. Lo tendrá en el proyecto descargado.
edit_fixed_file: "{file} forma parte de livefig o de un paquete instalado, así que sus cambios no tienen efecto."
edit_not_drawn: La página no muestra {names}. Para mostrarlos, descarga el proyecto y edita su panel.
edit_not_returned: El modelo ya no devuelve {names}, que la página puede necesitar.
edit_missing_module: Esta página no tiene ningún módulo llamado {name}. Tiene NumPy, casi toda la biblioteca estándar de Python y los módulos que la figura ya usa. Para usar otro, descarga el proyecto.
edit_drawing_module: "{name} dibuja el panel al construir el sitio, y un modelo no puede importarlo."
edit_missing_model: La página busca un modelo llamado {name}. Conserva ese nombre.
edit_default_hidden: "El nuevo valor predeterminado de {name} no se aplica, porque un preajuste u otro ajuste lo fija en {value}."
edit_value_clamped: "{name} era {previous}, fuera de sus nuevos límites. Ahora es {value}."
edit_options_dropped: "{name} ya no tiene algunas de las opciones que habías elegido."
