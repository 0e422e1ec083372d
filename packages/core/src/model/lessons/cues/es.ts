import type { Language } from "./table.ts";

export const es: Language = {
  sign: /[ñ¿¡]|\b(?:el|los|las|una|porque|nunca|siempre|pero|ahora|hay|todav|falta)\b/,
  spaced: true,
  stopWords: `el la los las un una de del en y que es son era se por para con sin al lo su como porque pero nunca siempre ahora partir usa usar
    usamos favor qué más ya`,
  cues: {
    lasting: `a partir de ahora|de ahora en adelante|desde ahora|en adelante|en el futuro|recuerda|la próxima vez`,
    standing: `(?:^|, |favor |debes |y |^\\S+[ae] )(?:siempre|nunca|jamás)(?! (?:falla|me|se|he|ha|da|sale))|prefiero|preferimos|evita|prohibido`,
    moment: `todavía|aún|por ahora|de momento|esta vez|hoy|aquí`,
    steering: `^no (?:uses|hagas|\\S+[ae]s)|quiero|usa|utiliza|debería|debe`,
    reported: `dice|escribió|según|traduce`,
    pasted: `siguiente|aquí (?:está|tienes)|dice|escribió|salida|contenido`,
    cause: `causa raíz|(?:la causa|el problema|el error|el fallo|la razón) (?:es|era|fue|está|estaba)|se deb(?:e|ía) a|causado por|resulta que|falla(?:ba)? porque`,
    insight: `^(?:ya veo|interesante|lo encontré|ojo)`,
    reason: `porque|ya que|debido a|por eso|así que|para evitar`,
    behaviour: `solo|sólo|requiere|espera|por defecto|en realidad|ignora|pero`,
    decision: `en (?:lugar|vez) de|decid(?:í|imos|ido)|decisión|eleg(?:í|imos)|opt(?:é|amos)|recomiendo`,
    change: `reemplacé|cambié|eliminé|ahora usa`,
    deadEnd: `no (?:funcion(?:a|ó|aba)|sirvió|ayudó|soporta|admite|es compatible)|sin éxito|sin efecto|descart(?:é|ado|amos)`,
    open: `(?:todavía|aún) (?:no|falta|hay que)|pendientes?|faltan?|queda por|próximos? pasos?|sin resolver`,
    done: `corregido|arreglado|resuelto|implementado|completado|listo`,
    narration: `voy a|vamos a|déjame|quieres que`,
    guess: `quizás?|tal vez`,
    noise: `^(?:perfecto|genial)|correctamente`,
    leaning: `^(?:esto|eso|por eso|pero|así que|sin embargo)`,
    not: `no|nunca|jamás|evita`,
    unless: `sin|a menos que`,
    rather: `en (?:lugar|vez) de`,
    choose: `usa|usar|usamos|utiliza`,
  },
};
