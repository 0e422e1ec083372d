import type { Language } from "./table.ts";

export const fr: Language = {
  sign: /\b(?:le|les|une|est|pas|jamais|toujours|nous|parce|avec|dans|pour|utilise|reste)\b/,
  spaced: true,
  stopWords: `le la les un une des de du et ou est sont était ne pas que qui ce cette il nous je tu vous dans pour avec sur par au aux mais parce
    jamais toujours désormais utilise utiliser utilisez pourquoi qu`,
  cues: {
    lasting: `désormais|dorénavant|à partir de maintenant|à l'avenir|souviens-toi|retiens|la prochaine fois`,
    standing: `(?:^|, )(?:ne |n')\\S+ jamais|(?:^|, )(?:toujours|jamais)|(?:^|faut |dois )\\S* ?toujours(?! pas)|je préfère|nous préférons|évite[zr]?|interdit`,
    moment: `pas encore|pour l'instant|pour le moment|cette fois|aujourd'hui|ici`,
    steering: `^(?:ne |n')\\S+ pas|je (?:ne )?veux|utilisez?|il faut|devrait|doit`,
    reported: `(?:il|elle) dit|a écrit|selon|traduis`,
    pasted: `suivante?s?|voici|dit|écrit|sortie|contenu`,
    cause: `cause (?:racine|première)|(?:la cause|le problème|le bug|l'erreur|la raison) (?:est|était|vient|venait)|causée? par|il s'avère|échou(?:e|ait) parce`,
    insight: `^(?:je vois|intéressant|trouvé|attention)`,
    reason: `parce qu\\S*|car|puisque|donc|à cause d\\S*|pour éviter|sinon`,
    behaviour: `seulement|uniquement|exige|attend|par défaut|en fait|ignore|mais`,
    decision: `au lieu d\\S*|plutôt qu\\S*|décidé|décision|choisi|opté|je recommande`,
    change: `remplacé|supprimé|modifié|utilise maintenant`,
    deadEnd: `ne (?:fonctionn|march)\\S+ pas|n'a (?:pas (?:fonctionné|marché|aidé)|rien changé)|pas (?:pris en charge|supportée?)|sans (?:succès|effet)|abandonné`,
    open: `pas encore|reste à|il reste|il manque|à faire|prochaines? étapes?|en attente|non résolue?`,
    done: `corrigée?|résolue?|terminée?|implémentée?`,
    narration: `je vais|laisse[z-]+moi|voyons|veux-tu|voulez-vous`,
    guess: `peut-être|probablement`,
    noise: `^(?:parfait|super)|avec succès`,
    leaning: `^(?:cela|ça|c'est|ceci|donc|mais|cependant)`,
    not: `pas|jamais|évite`,
    unless: `sans|sauf`,
    rather: `au lieu de|plutôt que`,
    choose: `utilise[zr]?|utilisons`,
  },
};
