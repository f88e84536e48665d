# French. A language model wrote this translation, and no fluent speaker has reviewed it.
play: Lancer
play_again: Relancer
pause: Pause
step_back: Reculer d’un pas
single_step: Avancer d’un pas
reset: Réinitialiser
timeline: Chronologie
timeline_position: Pas {step} sur {last_step}
copy_link: Copier le lien
embed: Intégrer
save: Enregistrer
save_help: Enregistrer une image, un clip ou les données
save_picture: Enregistrer une image
save_charts: Enregistrer les graphiques
record_clip: Enregistrer un clip
record_video: Enregistrer une vidéo
download_numbers: Télécharger les données
full_screen: Plein écran
leave_full_screen: Quitter le plein écran
undo: Annuler
undo_help: Annuler votre dernière modification (Ctrl+Z)
nothing_to_undo: Rien à annuler
start_over: Rétablir
start_over_help: Revenir à l’état initial de la figure et oublier vos modifications
changes_cleared: Vos modifications ont été effacées.
restore_changes: Les récupérer
discard_changes: Abandonner mes modifications
close: Fermer
cancel: Annuler
done: Terminé
dismiss: Fermer
try_again: Réessayer
more_settings: Autres réglages
typed_value: "{label}, au clavier"
text_too_long: "{count} caractères : trop pour les modifier ici."
seed: Graine
seed_help: La même graine et les mêmes entrées donnent le même résultat.
facts: Informations
chart_description: Graphique de {y} en fonction de {x}
hint_draw: Dessinez sur le graphique.
hint_drag_point: Faites glisser le point.
hint_drag_points: Faites glisser les points.
boolean_true: Oui
boolean_false: Non
diverged: La simulation a divergé. Réinitialisez-la ou essayez des réglages plus modérés.
keys_pointer: Les flèches déplacent le pointeur. Entrée saisit et relâche.
keys_pointer_alt: Alt et les flèches déplacent le pointeur. Entrée saisit et relâche.
keys_play: Espace lance et met en pause.
keys_timeline: La virgule et le point reculent et avancent d’un pas.
swipe_draws: Un doigt dessine, deux défilent.
swipe_scrolls: Balayer fait défiler la page.
swipe_hint: Pour balayer dans la figure, touchez-la d’abord
scroll: Défiler
draw: Dessiner
link_copied_toast: Lien copié
link_copied: Lien copié.
clipboard_denied: Cette page n’a pas accès au presse-papiers. Le lien est {url}
link_disclosure: Il contient {items}, que peuvent lire toute personne ayant le lien et l’hébergeur de ce site.
link_consent: Inclure {items}, que peuvent lire toute personne ayant le lien et l’hébergeur de ce site.
link_overflow: Il n’a pas assez de place pour {items}.
link_item_state: ce que vous avez dessiné ou chargé
link_item_text: le texte de « {label} »
copy_without_private: Copier sans cela
copy: Copier
copied: Copié
copy_selection: Copiez la sélection
copy_shortcut: Appuyez sur Ctrl+C ou ⌘C
embed_label: Intégrer cette figure
embed_heading: Intégrer cette figure telle quelle
embed_element: Script et élément
embed_element_note: Ajuste sa taille et suit le thème de votre page.
embed_iframe: Iframe simple
embed_iframe_note: Pour les pages qui n’autorisent pas les scripts.
embed_local_note: Ces extraits pointent vers votre ordinateur. Copiez-les depuis le site publié.
embed_unsupported_note: Medium, Substack et les e-mails n’acceptent ni l’un ni l’autre. Enregistrez plutôt une image ou un clip.

download_figure: Télécharger cette figure
download_figure_note: Un seul fichier HTML qui ouvre la figure dans son état actuel, sans serveur ni réseau.
download_figure_work: Inclure mes propres données (les fichiers, images et textes que j’ai ajoutés). Toute personne ayant le fichier pourra les lire.
download_figure_edits: Inclure mes modifications du code. Le fichier s’ouvre avec le code d’origine, et n’exécute le mien que si son lecteur appuie sur Exécuter.
download_figure_confirm: Télécharger
download_figure_progress: Préparation du fichier
single_file_about: À propos de cette figure, et licences
single_file_link_note: Il désigne un fichier de cet appareil, et ne fonctionne qu’ici. Pour partager la figure, choisissez « Télécharger cette figure » dans Enregistrer.
single_file_embed_note: Déposez ce fichier dans le même dossier que votre page, ou remplacez src par son adresse.
single_file_licences_note: Ce fichier contient les œuvres ci-dessous, chacune selon ses propres conditions.
single_file_truncated: Ce fichier est incomplet. Téléchargez-le à nouveau.
single_file_damaged: Ce fichier est endommagé, dans sa partie {name}. Téléchargez-le à nouveau.
frame_title: Figure interactive
hub_title: Python pour les figures
open_figure: Ouvrir la figure
open_titled_figure: Ouvrir « {title} »
recording: Capture
stop_recording: Terminer
clip_still: La figure n’a pas bougé, le clip est donc une image fixe.
clip_truncated: Le clip s’arrête plus tôt, à {size} Mo.
video_unsupported: Ce navigateur ne peut pas encoder ce type de vidéo. Essayez l’autre type, ou un GIF.
save_failed: Rien n’a été enregistré. {reason}
picture_too_large: L’image est trop grande pour ce navigateur.
save_script_failed: Le script nécessaire n’a pas pu être téléchargé. Vérifiez la connexion et rechargez la page.
csv_note: "La figure telle qu’elle était à l’instant : tout, ou un seul tableau."
csv_table: Tableau
csv_preview: Les premières lignes
csv_all_tables: Tout
csv_option_one: "{name} (1 ligne)"
csv_option_other: "{name} ({count} lignes)"
csv_download: Télécharger le CSV
download_help: Pas de téléchargement ? Procédez autrement
blocked_reason: "Si aucun téléchargement n’a commencé, la page qui contient cette figure les interdit : il manque {token} au sandbox de son cadre."
blocked_picture: Faites un clic droit ou un appui long sur l’image pour l’enregistrer ou la copier. Ou utilisez Copier le lien et enregistrez depuis la page de la figure.
blocked_text: Le texte du fichier
blocked_text_note: Collez-le dans un fichier de ce nom.
blocked_too_large: Il est trop volumineux pour être copié d’ici. Utilisez Copier le lien et enregistrez depuis la page de la figure.
import_help: Choisissez un fichier, déposez-en un sur la figure ou collez des cellules d’un tableur.
import_privacy: Il reste dans votre navigateur, sauf si vous le partagez dans un lien.
import_text_label: Texte collé
import_text_placeholder: Collez ici
import_progress: Lecture…
import_choose: Choisir un fichier
import_use_text: Utiliser le texte collé
import_failed: "Rien n’a été modifié : {reason}."
import_script_failed: le script qui lit les fichiers n’a pas pu être téléchargé. Rechargez la page pour réessayer
import_too_large: le fichier dépasse {size} Mo
import_unreadable: le fichier n’a pas pu être lu
workbook_empty: le classeur est vide
workbook_invalid: ce n’est pas un classeur .xlsx, ou il est endommagé. Enregistrez-le en .xlsx ou en CSV
workbook_too_large: le classeur décompressé dépasse {size} Mo
table_review: Vérifier
table_heading: Lecture du tableau
table_unchanged: Rien n’a encore changé.
table_rows_help: Lignes. Les flèches les parcourent, et Espace en garde ou en exclut une.
table_use: Utiliser
table_use_line: Utiliser la ligne {line}
table_only_excluded: N’afficher que les lignes exclues ({count})
table_range: "{first}–{last} sur {count}"
table_previous: Lignes précédentes
table_next: Lignes suivantes
table_last: Dernières lignes
invalid_theme: "theme doit valoir light, dark ou auto ; valeur reçue : {value}."
invalid_paused: "paused doit valoir 1 ou 0 ; valeur reçue : {value}."
invalid_step: "step doit être un nombre entier ; valeur reçue : {value}."
missing_step: step doit être un nombre entier ; aucune valeur reçue.
unknown_control: controls mentionne {name}, que cette figure n’a pas.
step_without_timeline: "step a été ignoré : cette figure n’a pas de chronologie."
step_timeout: Le pas {step} est trop long à atteindre ; voici le pas {reached}.
loading: Chargement
downloading_python: Téléchargement de Python
starting_python: Démarrage de Python
starting_model: Démarrage du modèle
connecting_to_python: Connexion à Python
waiting_for_python: En attente de Python, qui est occupé ou arrêté.
needs_javascript: Cette figure a besoin de JavaScript pour s’animer.
scripts_not_run: Les scripts de cette figure n’ont pas été exécutés. Le navigateur est peut-être trop ancien, ou la Content-Security-Policy du site n’autorise pas {directive}.
file_protocol: Les navigateurs n’exécutent pas les figures d’un site depuis une adresse file://. Servez ce dossier, par exemple avec « livefig serve », ou créez des fichiers qui s’ouvrent directement avec « livefig build --single-file ».
missing_feature: Ce navigateur ne prend pas en charge {feature}. La figure demande Chrome ou Edge {chrome}, Firefox {firefox} ou Safari {safari}, ou une version plus récente.
trusted_types: La Content-Security-Policy de ce site contient require-trusted-types-for, que les pages d’une figure ne doivent pas avoir.
missing_cors: Ce cadre ne peut pas charger les fichiers de la figure. Leur serveur doit envoyer Access-Control-Allow-Origin.
policy_blocks: La Content-Security-Policy de ce site bloque {subject}. Elle doit autoriser {directive}.
policy_subject_frame: le cadre de la figure
policy_subject_worker: le worker de la simulation
bokeh_blocked: Cette page n’est pas autorisée à exécuter le script de Bokeh.
missing_src: "<live-fig> a besoin d’un src : l’adresse de la page d’une figure."
figure_not_found: Il n’y a pas de figure à {url}, ou son serveur la bloque avec X-Frame-Options, frame-ancestors ou script-src.
unknown_figure: Ce site n’a pas cette figure.
webgl_missing: Les images 3D sont dessinées avec WebGL 2, absent ou désactivé dans ce navigateur.
webgl_lost: Le navigateur a retiré l’image 3D (son contexte WebGL).
stage_failed: La zone de dessin n’a pas pu être créée.
stage_fallback: "{reason} Une autre vue est affichée à la place."
page_truncated: Le téléchargement de cette page a été interrompu.
download_failed: Impossible de télécharger {name}. Vérifiez votre connexion.
download_stalled: Le téléchargement de {name} est bloqué. Vérifiez votre connexion.
download_truncated: Le téléchargement de {name} a été interrompu.
file_missing: Le fichier {name} est absent de ce site.
file_refused: Le serveur a refusé {name} (erreur {status}).
file_mismatch: Le serveur a envoyé autre chose que {name}.
file_damaged: Le fichier {name} est arrivé endommagé.
file_not_offline: Python a besoin de {name}, qui ne fait pas partie des fichiers que cette figure emporte pour un usage hors ligne.
file_not_compiled: Le fichier {name} est arrivé endommagé, ou ce navigateur est trop ancien pour le compiler.
hub_failed: Le fichier {name} est absent, ou son téléchargement a été bloqué ou interrompu.
texture_failed: L’image {name} n’a pas pu être chargée.
mime_type_html: Le serveur a envoyé {name} avec un type MIME incorrect ({type}). Le fichier est peut-être absent.
mime_type_wrong: Le serveur a envoyé {name} avec un type MIME incorrect ({type}). Il doit envoyer les fichiers .js en text/javascript.
mime_type_absent: aucun Content-Type
import_module_failed: "Un script n’a pas pu être téléchargé ou exécuté : {reason}"
script_failed: "Impossible d’exécuter {name} : {reason}"
script_timeout: délai dépassé
simulation_error: La simulation s’est arrêtée sur une erreur.
simulation_timeout: La simulation n’a pas répondu pendant {seconds} secondes.
simulation_stopped: La simulation a été arrêtée.
worker_boot_failed: Le worker de la simulation s’est arrêté ou figé au démarrage de Python. La mémoire est peut-être insuffisante.
worker_not_created: "Le navigateur n’a pas démarré de worker : {reason}"
worker_not_started: Le navigateur n’a pas démarré le worker de la simulation.
worker_crashed: "Le worker de la simulation a planté : {reason}"
python_not_started: "Python n’a pas pu démarrer dans ce navigateur : {reason}"
python_crashed: "Python a planté : {reason}"
figure_restarted: Une autre figure a arrêté Python, celle-ci a donc redémarré.
figure_closed: La figure a été fermée.
figure_removed: La figure a été retirée.
figure_moved: Cette figure s’exécute maintenant dans une autre vue.
connection_lost: La connexion au serveur a été perdue.
request_too_large: le serveur accepte au plus {count} caractères à la fois
figures: Figures
gallery_one: Une figure interactive à manipuler, sans rien installer.
gallery_other: "{count} figures interactives à manipuler, sans rien installer."
gallery_articles: À lire
gallery_contents: Sections
gallery_index: Index des sujets
more_figures: Autres figures
all_figures: Toutes les figures
next_figure: Suivante
back_to_text: Retour au texte
exercises_heading: Modifier le code
exercise_position: "{path}, ligne {line}"
exercise_open: Essayer
exercise_solution: Une solution
source_heading: Le code source
source_note: Voici le code Python qui s’exécute ci-dessus.
settings_heading: Réglages
settings_note: Chacun peut figurer dans l’adresse, sous la forme {example}.
settings_all: Tous les réglages ({count})
setting_summary: Accepte {valid_values} ; la valeur par défaut est {default}.
setting_no_default: vide
footer: Réalisé avec livefig. Tout est calculé sur votre appareil.
licences: Licences et crédits
licences_note: Ce site redistribue les œuvres ci-dessous, chacune selon ses propres conditions.
valid_boolean: true ou false
valid_option: une valeur parmi {options}
valid_options: une liste de valeurs parmi {options}
valid_text: un texte d’au plus {count} caractères
valid_date: une date entre {minimum} et {maximum}
valid_number: un nombre entre {minimum} et {maximum}
valid_integer: un nombre entier entre {minimum} et {maximum}
invalid_value: "{name} doit être {valid_values} ; valeur reçue : {value}"
empty_value: aucune
constant_setting: "{name} est constant"
default_in_use: "{reason}. La valeur par défaut est utilisée."
work_not_restored: "Votre travail enregistré n’a pas pu être restauré : {reason}."
state_not_restored: "L’état du lien a été ignoré : {reason}."
state_mismatch: il ne correspond pas à cette figure

media_privacy: Il reste dans votre navigateur et ne figure jamais dans un lien.
media_hosted: Cette figure s’exécute sur un serveur, auquel vos images et vos sons sont donc envoyés.
media_samples: Exemples
media_stop: Arrêter
media_file_empty: le fichier est vide
media_sample_failed: l’exemple n’a pas pu être téléchargé
picture_help: Choisissez, déposez sur la figure ou collez un fichier image d’au plus {megapixels} mégapixels et {size} Mo.
picture_too_many_pixels: l’image fait {width} × {height} pixels, et la limite est de {limit} mégapixels
picture_heic: ce navigateur ne peut pas lire cette image HEIC. Enregistrez-la en JPEG, ou ouvrez la page dans Safari
picture_unsupported: ce navigateur ne peut pas lire ici les images {format}. Enregistrez-la en PNG ou en JPEG
picture_damaged: le fichier {format} est endommagé ou incomplet
picture_unknown_format: le fichier n’est pas une image JPEG, PNG, WebP, AVIF, GIF ou BMP
sound_help: Choisissez un fichier son d’au plus {size} Mo, ou déposez-en un sur la figure. Ses {seconds} premières secondes sont utilisées.
sound_too_long: le son dure plus de {minutes} minutes
sound_undecodable: le fichier est endommagé, ou n’est pas un son que ce navigateur sait lire, comme WAV, MP3 ou FLAC
sound_truncated: Seules les {seconds} premières secondes du son sont utilisées.
sound_absent: Il n’y a aucun son à jouer.
camera: Caméra
camera_on: Caméra activée
camera_switch: Changer
microphone: Microphone
microphone_on: Microphone activé
microphone_script_failed: son script a été bloqué ou n’a pas pu être téléchargé
microphone_backlog: la figure a pris plus de {seconds} s de retard sur le son
device_starting: "{device} : démarrage…"
device_stopped: "{device} : {reason}."
device_denied: l’autorisation a été refusée. Accordez-la dans les réglages du navigateur ou du système, puis réessayez
device_denied_in_frame: l’autorisation a été refusée par le navigateur ou par la page qui contient cette figure. Accordez-la, ou ouvrez la figure sur sa propre page
device_frame_blocked: la page qui contient cette figure ne l’autorise pas. Ouvrez la figure sur sa propre page, ou ajoutez {device} à l’attribut allow du cadre
device_policy_blocked: la politique de sécurité de cette page ne l’autorise pas
device_insecure: les navigateurs ne l’autorisent que sur les pages dont l’adresse commence par https
device_unsupported: ce navigateur ne prend pas en charge cet appareil
device_missing: aucun appareil n’a été trouvé. Branchez-en un, puis réessayez
device_busy: le démarrage a échoué. Un autre programme utilise peut-être l’appareil
device_disconnected: l’appareil a été débranché, ou son autorisation retirée

editor_open: Modifier et exécuter
editor_open_file: Modifier ce fichier
editor_file: Fichier
editor_file_edited: "{name} (modifié)"
editor_code_label: Code Python de {path}
editor_keys: Contrôle ou Commande avec Entrée exécute le code, et avec ] ou [ change l’indentation. Tab quitte l’éditeur.
editor_control_key: Ctrl
editor_run: Exécuter
editor_stop: Arrêter
editor_stop_help: Arrêter votre code
editor_revert: Rétablir
editor_revert_help: Revenir à l’original de ce fichier
editor_revert_all: Tout rétablir
editor_download: Télécharger
editor_download_help: Télécharger votre version comme projet pour livefig build
editor_close_help: Fermer l’éditeur
editor_output: Sortie affichée
editor_find: Rechercher
editor_find_next: Suivant
editor_find_previous: Précédent
editor_match_case: Respecter la casse
editor_replace: Remplacer
editor_replace_all: Tout remplacer
editor_status_original: Le code d’origine s’exécute.
editor_status_not_run: Le code d’origine s’exécute. Appuyez sur Exécuter pour essayer vos modifications.
editor_status_edited: Votre code s’exécute.
editor_status_earlier: Une version antérieure de votre code s’exécute.
editor_status_starting: Démarrage de votre code…
editor_status_blocked: Votre code est toujours occupé. S’il boucle sans fin, appuyez sur Arrêter.
editor_stopped: Arrêté.
editor_timeout: Votre code n’a pas rendu la main en {seconds} s et a été arrêté.
editor_invalid_reply: Votre code a renvoyé quelque chose que la page ne peut pas afficher.
editor_called_from: Appelé depuis {name}
editor_plain_edited: "Modifié, donc exécuté en Python ordinaire, plus lent : {names}."
editor_plain_dependency: "Utilise du code modifié, donc exécuté en Python ordinaire, plus lent : {names}."
editor_plain_types: "Appelé avec de nouveaux types, donc exécuté en Python ordinaire, plus lent : {names}."
editor_policy_subject: le bac à sable qui exécute le code modifié
editor_sandbox_failed: Le bac à sable qui exécute le code modifié n’a pas démarré.
editor_link_note: "Il ne contient pas votre code modifié : il ouvre le code d’origine."
editor_link_omits_state: Il omet aussi ce que vous avez dessiné ou chargé.
editor_figure_edited: Cette figure exécute votre code modifié.
editor_figure_failed: Votre code modifié a échoué, donc une version antérieure s’exécute.
editor_work_changed: Votre dessin ou vos données ont changé pendant l’exécution du code modifié.
editor_restore_work: Rétablir la version précédente
editor_not_stored: Ce navigateur ne peut pas enregistrer vos modifications. Téléchargez-les pour les garder.
editor_draft_outdated: L’auteur a modifié {path} depuis vos modifications, qui n’ont donc pas été appliquées.
editor_draft_use: Utiliser ma version
editor_draft_download: La télécharger
editor_draft_delete: La supprimer
editor_insert_solution: Insérer la solution
editor_solution_replaced: La solution a remplacé vos modifications de {path}. Annuler dans l’éditeur les rétablit.
edit_dashboard: Cette modification ne fait pas partie du modèle et n’a pas d’effet ici. Elle en aura dans le projet téléchargé.
edit_fixed_file: "{file} fait partie de livefig ou d’un paquet installé, donc ses modifications sont sans effet."
edit_not_drawn: La page n’affiche pas {names}. Pour les afficher, téléchargez le projet et modifiez son tableau de bord.
edit_not_returned: Le modèle ne renvoie plus {names}, dont la page peut avoir besoin.
edit_missing_module: Cette page n’a pas de module nommé {name}. Elle a NumPy, l’essentiel de la bibliothèque standard de Python et les modules que la figure utilise déjà. Pour en utiliser un autre, téléchargez le projet.
edit_drawing_module: "{name} dessine le tableau de bord à la construction du site, et un modèle ne peut pas l’importer."
edit_missing_model: La page cherche un modèle nommé {name}. Gardez ce nom.
edit_default_hidden: "La nouvelle valeur par défaut de {name} ne s’applique pas, car un préréglage ou un autre réglage la fixe à {value}."
edit_value_clamped: "{name} valait {previous}, hors de ses nouvelles bornes. Il vaut maintenant {value}."
edit_options_dropped: "{name} n’a plus certaines des options que vous aviez choisies."
