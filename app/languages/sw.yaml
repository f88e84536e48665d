# Swahili. A language model wrote this translation, and no fluent speaker has reviewed it.
play: Cheza
play_again: Cheza tena
pause: Sitisha
step_back: Rudi hatua moja
single_step: Hatua moja
reset: Weka upya
timeline: Mstari wa wakati
timeline_position: Hatua {step} kati ya {last_step}
copy_link: Nakili kiungo
embed: Pachika
save: Hifadhi
save_help: Hifadhi picha, klipu au nambari
save_picture: Hifadhi picha
save_charts: Hifadhi chati
record_clip: Rekodi klipu
record_video: Rekodi video
download_numbers: Pakua nambari
full_screen: Skrini nzima
leave_full_screen: Ondoka kwenye skrini nzima
undo: Tendua
undo_help: Tendua badiliko lako la mwisho (Ctrl+Z)
nothing_to_undo: Hakuna cha kutendua
start_over: Anza upya
start_over_help: Rudisha kielelezo kilivyofunguka, na ufute mabadiliko yako
changes_cleared: Mabadiliko yako yamefutwa.
restore_changes: Yarejeshe
discard_changes: Futa mabadiliko yangu
close: Funga
cancel: Ghairi
done: Nimemaliza
dismiss: Ondoa
try_again: Jaribu tena
more_settings: Mipangilio zaidi
typed_value: "{label}, kwa kuandika"
text_too_long: "Herufi {count}: ni nyingi mno kuhariri hapa."
seed: Mbegu
seed_help: Mbegu na maingizo yaleyale hutoa matokeo yaleyale.
facts: Taarifa
chart_description: Chati ya {y} dhidi ya {x}
hint_draw: Chora kwenye grafu.
hint_drag_point: Buruta nukta.
hint_drag_points: Buruta nukta hizi.
boolean_true: Ndiyo
boolean_false: Hapana
diverged: Uigaji umepoteza uthabiti. Uweke upya, au jaribu mipangilio ya wastani.
keys_pointer: Vitufe vya mishale husogeza kielekezi. Enter hushika na kuachia.
keys_pointer_alt: Alt na vitufe vya mishale husogeza kielekezi. Enter hushika na kuachia.
keys_play: Kitufe cha nafasi hucheza na kusitisha.
keys_timeline: Koma na nukta husogeza hatua nyuma na mbele.
swipe_draws: Kidole kimoja huchora, viwili husogeza.
swipe_scrolls: Kutelezesha husogeza ukurasa.
swipe_hint: Ili kutelezesha ndani ya kielelezo, kiguse kwanza
scroll: Sogeza
draw: Chora
link_copied_toast: Kiungo kimenakiliwa
link_copied: Kiungo kimenakiliwa.
clipboard_denied: Ukurasa huu hauruhusiwi kutumia ubao wa kunakili. Kiungo ni {url}
link_disclosure: Kina {items}. Yeyote aliye na kiungo, pamoja na seva ya tovuti hii, anaweza kusoma hayo.
link_consent: Jumuisha {items}. Yeyote aliye na kiungo, pamoja na seva ya tovuti hii, anaweza kusoma hayo.
link_overflow: Hakina nafasi ya {items}.
link_item_state: ulichochora au kupakia
link_item_text: maandishi ya “{label}”
copy_without_private: Nakili bila hayo
copy: Nakili
copied: Imenakiliwa
copy_selection: Nakili ulichochagua
copy_shortcut: Bonyeza Ctrl+C au ⌘C
embed_label: Pachika kielelezo hiki
embed_heading: Pachika kielelezo hiki kilivyo sasa
embed_element: Hati na kipengele
embed_element_note: Hujipangia ukubwa, na hufuata mandhari ya ukurasa wako.
embed_iframe: Iframe ya kawaida
embed_iframe_note: Kwa kurasa zisizoruhusu hati.
embed_local_note: Hizi zinaelekeza kwenye kompyuta yako. Zinakili kutoka kwenye tovuti iliyochapishwa.
embed_unsupported_note: Medium, Substack na barua pepe haziruhusu njia hizi. Hifadhi picha au klipu kwa ajili yake.

download_figure: Pakua kielelezo hiki
download_figure_note: Faili moja ya HTML inayofungua kielelezo kama kilivyo sasa, bila seva wala mtandao.
download_figure_work: Jumuisha data yangu (faili, picha na maandishi niliyoongeza). Yeyote aliye na faili anaweza kuisoma.
download_figure_edits: Jumuisha mabadiliko yangu ya msimbo. Faili hufunguka na msimbo asili, na huendesha wangu tu msomaji akibonyeza Endesha.
download_figure_confirm: Pakua
download_figure_progress: Inaandaa faili
single_file_about: Kuhusu kielelezo hiki, na leseni
single_file_link_note: Kinaelekeza kwenye faili ya kifaa hiki, na hufanya kazi hapa tu. Ili kushiriki kielelezo, chagua “Pakua kielelezo hiki” kwenye Hifadhi.
single_file_embed_note: Pakia faili hii kwenye folda moja na ukurasa wako, au badilisha src iwe anwani yake.
single_file_licences_note: Faili hii ina kazi zilizo hapa chini, kila moja kwa masharti yake.
single_file_truncated: Faili hii haijakamilika. Ipakue tena.
single_file_damaged: Faili hii imeharibika, katika sehemu yake {name}. Ipakue tena.
frame_title: Kielelezo shirikishi
hub_title: Python ya vielelezo
open_figure: Fungua kielelezo
open_titled_figure: Fungua “{title}”
recording: Inarekodi
stop_recording: Simamisha na uhifadhi
clip_still: Kielelezo hakikusogea, kwa hiyo klipu ni picha tuli.
clip_truncated: Klipu imekatishwa ikiwa na MB {size}.
video_unsupported: Kivinjari hiki hakiwezi kutengeneza aina hiyo ya video. Jaribu aina nyingine, au GIF.
save_failed: Hakuna kilichohifadhiwa. {reason}
picture_too_large: Picha ni kubwa mno kwa kivinjari hiki.
save_script_failed: Hati inayohitajika haikuweza kupakuliwa. Kagua muunganisho, kisha upakie ukurasa upya.
csv_note: "Kielelezo kilivyokuwa sasa hivi: kila kitu, au jedwali moja."
csv_table: Jedwali
csv_preview: Safu za kwanza
csv_all_tables: Kila kitu
csv_option_one: "{name} (safu 1)"
csv_option_other: "{name} (safu {count})"
csv_download: Pakua CSV
download_help: Haijapakuliwa? Ipate kwa njia nyingine
blocked_reason: "Ikiwa upakuaji haukuanza, ukurasa wenye kielelezo hiki unazuia upakuaji: sandbox ya fremu yake haina {token}."
blocked_picture: Bofya picha kwa kitufe cha kulia, au uibonyeze na kushikilia, ili kuihifadhi au kuinakili. Au tumia Nakili kiungo, kisha uhifadhi kutoka kwenye ukurasa wa kielelezo.
blocked_text: Maandishi ya faili
blocked_text_note: Yabandike kwenye faili yenye jina hilo.
blocked_too_large: Ni kubwa mno kunakili hapa. Tumia Nakili kiungo, kisha uhifadhi kutoka kwenye ukurasa wa kielelezo.
import_help: Chagua faili, idondoshe kwenye kielelezo, au bandika visanduku kutoka kwenye lahajedwali.
import_privacy: Inabaki kwenye kivinjari chako, isipokuwa ukiishiriki kwa kiungo.
import_text_label: Maandishi yaliyobandikwa
import_text_placeholder: Bandika hapa
import_progress: Inasoma…
import_choose: Chagua faili
import_use_text: Tumia yaliyobandikwa
import_failed: "Hakuna kilichobadilishwa: {reason}."
import_script_failed: hati inayosoma faili haikuweza kupakuliwa. Pakia ukurasa upya ili ujaribu tena
import_too_large: faili inazidi MB {size}
import_unreadable: faili haikuweza kusomwa
workbook_empty: kitabu cha kazi ni kitupu
workbook_invalid: hiki si kitabu cha kazi cha .xlsx, au kimeharibika. Kihifadhi kama .xlsx au CSV
workbook_too_large: kitabu cha kazi kinazidi MB {size} kikifunguliwa
table_review: Kagua
table_heading: Jinsi jedwali linavyosomwa
table_unchanged: Bado hakuna kilichobadilika.
table_rows_help: Safu. Vitufe vya mishale hupita kati yake, na kitufe cha nafasi hujumuisha au kuacha safu.
table_use: Tumia
table_use_line: Tumia mstari wa {line}
table_only_excluded: Onyesha zilizoachwa pekee ({count})
table_range: "{first}–{last} kati ya {count}"
table_previous: Safu zilizotangulia
table_next: Safu zinazofuata
table_last: Safu za mwisho
invalid_theme: theme lazima iwe light, dark au auto; imepokelewa {value}.
invalid_paused: paused lazima iwe 1 au 0; imepokelewa {value}.
invalid_step: step lazima iwe nambari kamili; imepokelewa {value}.
missing_step: step lazima iwe nambari kamili; hakuna thamani iliyopokelewa.
unknown_control: controls inataja {name}, ambayo haipo katika kielelezo hiki.
step_without_timeline: "step imeachwa: kielelezo hiki hakina mstari wa wakati."
step_timeout: Kufikia hatua ya {step} kunachukua muda mrefu mno, kwa hiyo hii ni hatua ya {reached}.
loading: Inapakia
downloading_python: Inapakua Python
starting_python: Inaanzisha Python
starting_model: Inaanzisha modeli
connecting_to_python: Inaunganisha na Python
waiting_for_python: Inasubiri Python, ambayo ina shughuli au imeacha kufanya kazi.
needs_javascript: Kielelezo hiki kinahitaji JavaScript ili kisogee.
scripts_not_run: Hati za kielelezo hiki hazijaendeshwa. Huenda kivinjari ni cha zamani mno, au Content-Security-Policy ya tovuti hairuhusu {directive}.
file_protocol: Vivinjari haviendeshi vielelezo vya tovuti kutoka anwani ya file://. Weka folda hii kwenye seva, kwa mfano kwa “livefig serve”, au tengeneza faili zinazofunguka moja kwa moja kwa “livefig build --single-file”.
missing_feature: Kivinjari hiki hakina {feature}. Kielelezo kinahitaji Chrome au Edge {chrome}, Firefox {firefox}, au Safari {safari}, au toleo jipya zaidi.
trusted_types: Content-Security-Policy ya tovuti hii ina require-trusted-types-for, ambayo haipaswi kuwa kwenye kurasa za kielelezo.
missing_cors: Fremu hii hairuhusiwi kupakia faili za kielelezo. Seva yake lazima itume Access-Control-Allow-Origin.
policy_blocks: Content-Security-Policy ya tovuti hii inazuia {subject}. Lazima iruhusu {directive}.
policy_subject_frame: fremu ya kielelezo
policy_subject_worker: mchakato wa uigaji
bokeh_blocked: Ukurasa huu hauruhusiwi kuendesha hati ya Bokeh.
missing_src: "<live-fig> inahitaji src: anwani ya ukurasa wa kielelezo."
figure_not_found: Hakuna kielelezo kwenye {url}, au seva yake inakizuia kwa X-Frame-Options, frame-ancestors au script-src.
unknown_figure: Tovuti hii haina kielelezo hicho.
webgl_missing: Picha za 3-D huchorwa kwa WebGL 2, ambayo haipo au imezimwa katika kivinjari hiki.
webgl_lost: Kivinjari kimeondoa picha ya 3-D (muktadha wake wa WebGL).
stage_failed: Eneo la kuchora halikuweza kuundwa.
stage_fallback: "{reason} Mwonekano mwingine unaonyeshwa badala yake."
page_truncated: Upakuaji wa ukurasa huu ulikatizwa.
download_failed: Imeshindwa kupakua {name}. Kagua muunganisho wako.
download_stalled: Upakuaji wa {name} umekwama. Kagua muunganisho wako.
download_truncated: Upakuaji wa {name} ulikatizwa.
file_missing: Faili {name} haipo kwenye tovuti hii.
file_refused: Seva imekataa {name} (hitilafu {status}).
file_mismatch: Seva imetuma kitu kingine badala ya {name}.
file_damaged: Faili {name} imefika ikiwa imeharibika.
file_not_offline: Python inahitaji {name}, ambayo haimo katika faili ambazo kielelezo hiki hubeba kwa matumizi bila mtandao.
file_not_compiled: Faili {name} imefika ikiwa imeharibika, au kivinjari hiki ni cha zamani mno kuichakata.
hub_failed: Faili {name} haipo, au upakuaji wake umekwama au umekatizwa.
texture_failed: Picha {name} haikuweza kupakiwa.
mime_type_html: Seva imetuma {name} ikiwa na aina ya MIME isiyo sahihi ({type}). Huenda faili haipo.
mime_type_wrong: Seva imetuma {name} ikiwa na aina ya MIME isiyo sahihi ({type}). Lazima itume faili za .js kama text/javascript.
mime_type_absent: hakuna Content-Type
import_module_failed: "Hati haikuweza kupakuliwa au kuendeshwa: {reason}"
script_failed: "Imeshindwa kuendesha {name}: {reason}"
script_timeout: muda umeisha
simulation_error: Uigaji umesimama kwa sababu ya hitilafu.
simulation_timeout: Uigaji haujajibu kwa sekunde {seconds}.
simulation_stopped: Uigaji umesimamishwa.
worker_boot_failed: Mchakato wa uigaji ulikoma au kuganda Python ilipokuwa ikianza. Huenda kumbukumbu haitoshi.
worker_not_created: "Kivinjari kimekataa kuanzisha mchakato: {reason}"
worker_not_started: Kivinjari kimekataa kuanzisha mchakato wa uigaji.
worker_crashed: "Mchakato wa uigaji umeacha kufanya kazi: {reason}"
python_not_started: "Python haikuweza kuanza katika kivinjari hiki: {reason}"
python_crashed: "Python imeacha kufanya kazi: {reason}"
figure_restarted: Kielelezo kingine kimesimamisha Python, kwa hiyo hiki kimeanza upya.
figure_closed: Kielelezo kimefungwa.
figure_removed: Kielelezo kimeondolewa.
figure_moved: Kielelezo hiki sasa kinaendeshwa katika mwonekano mwingine.
connection_lost: Muunganisho na seva umekatika.
request_too_large: seva hupokea herufi zisizozidi {count} kwa wakati mmoja
figures: Vielelezo
gallery_one: Kielelezo kimoja hai cha kujaribu, bila kusakinisha chochote.
gallery_other: Vielelezo hai {count} vya kujaribu, bila kusakinisha chochote.
gallery_articles: Soma
gallery_contents: Sehemu
gallery_index: Faharasa ya mada
more_figures: Vielelezo zaidi
all_figures: Vielelezo vyote
next_figure: Kinachofuata
back_to_text: Rudi kwenye maandishi
exercises_heading: Badilisha msimbo
exercise_position: "{path}, mstari wa {line}"
exercise_open: Jaribu
exercise_solution: Suluhisho mojawapo
source_heading: Msimbo chanzo
source_note: Huu ndio msimbo wa Python unaoendeshwa hapo juu.
settings_heading: Mipangilio
settings_note: Yoyote kati ya hii inaweza kuwekwa kwenye anwani, kama {example}.
settings_all: Mipangilio yote {count}
setting_summary: Hupokea {valid_values}; chaguomsingi ni {default}.
setting_no_default: tupu
footer: Imetengenezwa kwa livefig. Kila kitu hukokotolewa kwenye kifaa chako.
licences: Leseni na shukrani
licences_note: Tovuti hii inasambaza kazi zilizo hapa chini, kila moja kwa masharti yake.
valid_boolean: true au false
valid_option: mojawapo ya {options}
valid_options: orodha kutoka {options}
valid_text: maandishi ya herufi zisizozidi {count}
valid_date: tarehe kati ya {minimum} na {maximum}
valid_number: nambari kati ya {minimum} na {maximum}
valid_integer: nambari kamili kati ya {minimum} na {maximum}
invalid_value: "{name} lazima iwe {valid_values}; imepokelewa {value}"
empty_value: thamani tupu
constant_setting: "{name} haibadiliki"
default_in_use: "{reason}. Chaguomsingi linatumika."
work_not_restored: "Kazi yako iliyohifadhiwa haikuweza kurejeshwa: {reason}."
state_not_restored: "Hali iliyo kwenye kiungo imeachwa: {reason}."
state_mismatch: hailingani na kielelezo hiki

media_privacy: Inabaki kwenye kivinjari chako, na haiwekwi kamwe kwenye kiungo.
media_hosted: Kielelezo hiki kinaendeshwa kwenye seva, kwa hiyo picha na sauti zako zinatumwa huko.
media_samples: Mifano
media_stop: Simamisha
media_file_empty: faili ni tupu
media_sample_failed: mfano haukuweza kupakuliwa
picture_help: Chagua picha, idondoshe kwenye kielelezo, au ibandike, isiyozidi megapikseli {megapixels} na MB {size}.
picture_too_many_pixels: picha ina pikseli {width} × {height}, na kikomo ni megapikseli {limit}
picture_heic: kivinjari hiki hakiwezi kusoma picha hii ya HEIC. Ihifadhi kama JPEG, au fungua ukurasa katika Safari
picture_unsupported: kivinjari hiki hakiwezi kusoma picha za {format} hapa. Ihifadhi kama PNG au JPEG
picture_damaged: faili ya {format} imeharibika au haijakamilika
picture_unknown_format: faili si picha ya JPEG, PNG, WebP, AVIF, GIF wala BMP
sound_help: Chagua faili ya sauti isiyozidi MB {size}, au idondoshe kwenye kielelezo. Sekunde {seconds} za kwanza zinatumika.
sound_too_long: sauti inazidi dakika {minutes}
sound_undecodable: faili imeharibika, au si sauti ambayo kivinjari hiki kinaweza kusoma, kama WAV, MP3 au FLAC
sound_truncated: Sekunde {seconds} za kwanza tu za sauti zinatumika.
sound_absent: Hakuna sauti ya kucheza.
camera: Kamera
camera_on: Kamera imewashwa
camera_switch: Badilisha
microphone: Maikrofoni
microphone_on: Maikrofoni imewashwa
microphone_script_failed: hati yake imezuiwa au haikuweza kupakuliwa
microphone_backlog: kielelezo kimeachwa nyuma na sauti kwa zaidi ya sekunde {seconds}
device_starting: "{device}: inaanza…"
device_stopped: "{device}: {reason}."
device_denied: ruhusa imekataliwa. Iruhusu katika mipangilio ya kivinjari au mfumo, kisha ujaribu tena
device_denied_in_frame: ruhusa imekataliwa na kivinjari au ukurasa wenye kielelezo hiki. Iruhusu, au fungua kielelezo kwenye ukurasa wake
device_frame_blocked: ukurasa wenye kielelezo hiki hauiruhusu. Fungua kielelezo kwenye ukurasa wake, au ongeza {device} kwenye sifa ya allow ya fremu
device_policy_blocked: sera ya usalama ya ukurasa huu haiiruhusu
device_insecure: vivinjari huiruhusu tu kwenye kurasa ambazo anwani yake inaanza na https
device_unsupported: kivinjari hiki hakiitumii
device_missing: haikupatikana. Iunganishe, kisha ujaribu tena
device_busy: haikuweza kuwashwa. Huenda programu nyingine inaitumia
device_disconnected: imetenganishwa, au ruhusa yake imeondolewa

editor_open: Hariri na uendeshe
editor_open_file: Hariri faili hili
editor_file: Faili
editor_file_edited: "{name} (limehaririwa)"
editor_code_label: Msimbo wa Python wa {path}
editor_keys: Control au Command pamoja na Enter huendesha msimbo, na pamoja na ] au [ hubadilisha ujongezaji. Tab hutoka kwenye kihariri.
editor_control_key: Ctrl
editor_run: Endesha
editor_stop: Simamisha
editor_stop_help: Simamisha msimbo wako
editor_revert: Rejesha
editor_revert_help: Rejesha faili hili kuwa la asili
editor_revert_all: Rejesha faili zote
editor_download: Pakua
editor_download_help: Pakua toleo lako kama mradi wa livefig build
editor_close_help: Funga kihariri
editor_output: Matokeo yaliyochapishwa
editor_find: Tafuta
editor_find_next: Inayofuata
editor_find_previous: Iliyotangulia
editor_match_case: Linganisha ukubwa wa herufi
editor_replace: Badilisha
editor_replace_all: Badilisha zote
editor_status_original: Msimbo wa asili unaendeshwa.
editor_status_not_run: Msimbo wa asili unaendeshwa. Bonyeza Endesha kujaribu mabadiliko yako.
editor_status_edited: Msimbo wako unaendeshwa.
editor_status_earlier: Toleo la awali la msimbo wako linaendeshwa.
editor_status_starting: Inaanzisha msimbo wako…
editor_status_blocked: Msimbo wako bado unafanya kazi. Ikiwa uko katika kitanzi kisichoisha, bonyeza Simamisha.
editor_stopped: Umesimamishwa.
editor_timeout: Msimbo wako haukumaliza ndani ya sekunde {seconds}, kwa hivyo umesimamishwa.
editor_invalid_reply: Msimbo wako umerudisha kitu ambacho ukurasa hauwezi kuonyesha.
editor_called_from: Imeitwa kutoka {name}
editor_plain_edited: "Imehaririwa, kwa hivyo inaendeshwa kama Python ya kawaida, ambayo ni polepole: {names}."
editor_plain_dependency: "Inatumia msimbo uliohaririwa, kwa hivyo inaendeshwa kama Python ya kawaida, ambayo ni polepole: {names}."
editor_plain_types: "Imeitwa kwa aina mpya, kwa hivyo inaendeshwa kama Python ya kawaida, ambayo ni polepole: {names}."
editor_policy_subject: eneo lililotengwa linaloendesha msimbo uliohaririwa
editor_sandbox_failed: Eneo lililotengwa linaloendesha msimbo uliohaririwa halikuanza.
editor_link_note: "Hakina msimbo wako uliohaririwa: kinafungua msimbo wa asili."
editor_link_omits_state: Pia hakina ulichochora au kupakia.
editor_figure_edited: Kielelezo hiki kinaendesha msimbo wako uliohaririwa.
editor_figure_failed: Msimbo wako uliohaririwa umeshindwa, kwa hivyo toleo la awali linaendeshwa.
editor_work_changed: Mchoro au data yako ilibadilika wakati msimbo uliohaririwa ukiendeshwa.
editor_restore_work: Rejesha toleo la awali
editor_not_stored: Kivinjari hiki hakiwezi kuhifadhi mabadiliko yako. Yapakue ili uyatunze.
editor_draft_outdated: Mwandishi amebadilisha {path} tangu ulipolihariri, kwa hivyo mabadiliko yako hayakutumika.
editor_draft_use: Tumia toleo langu
editor_draft_download: Lipakue
editor_draft_delete: Lifute
editor_insert_solution: Weka suluhisho
editor_solution_replaced: Suluhisho limechukua nafasi ya mabadiliko yako katika {path}. Kutendua kwenye kihariri kunayarudisha.
edit_dashboard: Badiliko hili si sehemu ya modeli, kwa hivyo halina athari hapa. Litatumika katika mradi uliopakuliwa.
edit_fixed_file: "{file} ni sehemu ya livefig au ya kifurushi kilichosakinishwa, kwa hivyo mabadiliko yake hayana athari."
edit_not_drawn: Ukurasa hauonyeshi {names}. Ili kuvionyesha, pakua mradi na uhariri dashibodi yake.
edit_not_returned: Modeli hairudishi tena {names}, ambavyo ukurasa unaweza kuhitaji.
edit_missing_module: Ukurasa huu hauna moduli iitwayo {name}. Una NumPy, sehemu kubwa ya maktaba ya kawaida ya Python, na moduli ambazo kielelezo tayari kinatumia. Ili kutumia nyingine, pakua mradi.
edit_drawing_module: "{name} huchora dashibodi tovuti inapojengwa, na modeli haiwezi kuiingiza."
edit_missing_model: Ukurasa unatafuta modeli iitwayo {name}. Usibadilishe jina hilo.
edit_default_hidden: "Thamani mpya ya chaguo-msingi ya {name} haitumiki, kwa sababu mpangilio mwingine unaifanya iwe {value}."
edit_value_clamped: "{name} ilikuwa {previous}, nje ya mipaka yake mipya. Sasa ni {value}."
edit_options_dropped: "{name} haina tena baadhi ya chaguo ulizokuwa umechagua."
