import type { Language } from "./table.ts";

export const de: Language = {
  sign: /\b(?:der|das|und|nicht|ist|ich|wir|nie|niemals|immer|bitte|weil|statt|noch|ab jetzt)\b/,
  spaced: true,
  stopWords: `der die das den dem des ein eine einen und oder aber ist sind war wird wir ich du es nicht nie niemals immer bitte mit von zu im auf
    für dass weil ab jetzt noch statt auch nur wie warum verwende benutze nutze`,
  cues: {
    lasting: `ab (?:jetzt|sofort)|von nun an|in zukunft|(?:zu)?künftig|merk dir|grundsätzlich`,
    standing: `(?:^|, |bitte |wir \\S+ |^(?!es |das |er |sie |ich )\\S+ (?:bitte )?)(?:immer|nie|niemals|stets)(?! noch| wieder)|auf keinen fall|ich bevorzuge|vermeide|verboten`,
    moment: `noch nicht|vorerst|erst ?mal|diesmal|heute|im moment|hier`,
    steering: `bitte (?:nicht|kein\\S*)|ich (?:will|möchte)|verwende|benutze|nutze|soll(?:te)?`,
    reported: `schreibt|sagt|laut|übersetze`,
    pasted: `folgende\\S*|hier ist|steht|schreibt|sagt|ausgabe|inhalt`,
    cause: `ursache|(?:problem|fehler|grund) (?:ist|war)|(?:liegt|lag) (?:daran|an)|verursacht|stellte sich heraus|fehl, weil`,
    insight: `^(?:verstehe|interessant|gefunden|achtung)`,
    reason: `weil|denn|deshalb|daher|damit|sonst|wegen`,
    behaviour: `nur|erwartet|erfordert|standardmäßig|tatsächlich|ignoriert|aber`,
    decision: `statt|anstatt|anstelle|stattdessen|entschieden|entscheidung|gewählt|empfehle`,
    change: `ersetzt|umgestellt|entfernt|geändert`,
    deadEnd: `funktioniert(?:e)? (?:\\S+ )?nicht|nicht (?:funktioniert|geholfen|unterstützt)|half nicht|ohne erfolg|keine wirkung|verworfen`,
    open: `noch (?:nicht|offen|zu)|fehlt noch|fehlen noch|muss noch|müssen noch|steht noch aus|nächste[rn]? schritte?|ungelöst`,
    done: `behoben|erledigt|implementiert|gelöst|fertig`,
    narration: `lass mich|ich werde|ich (?:schaue|prüfe)|jetzt \\S+ ich|soll ich`,
    guess: `vielleicht|vermutlich`,
    noise: `^(?:perfekt|super)|erfolgreich`,
    leaning: `^(?:das (?:ist|war|liegt|führt)|dies|es|deshalb|daher|aber|also)`,
    not: `nicht|nie|niemals|kein|keine|keinen|vermeide`,
    unless: `ohne|außer`,
    rather: `statt|anstatt|anstelle`,
    choose: `verwende|benutze|nutze`,
  },
};
