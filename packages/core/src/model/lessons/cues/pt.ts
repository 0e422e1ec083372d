import type { Language } from "./table.ts";

export const pt: Language = {
  sign: /[ãõ]|\b(?:uma|porque|nunca|sempre|agora|ainda|foi|em vez|falta)\b/,
  spaced: true,
  stopWords: `os as um uma de da dos das em na nos que é são era se por para com sem ao não porque mas nunca sempre agora partir usar usamos favor
    foi ainda`,
  cues: {
    lasting: `a partir de agora|de agora em diante|daqui (?:pra|para a?) ?frente|no futuro|lembre-se|da próxima vez`,
    standing: `(?:^|, |favor |deve |e |^\\S+[ae] )(?:sempre|nunca|jamais)(?! (?:falha|me|se|dá|vi))|prefiro|preferimos|evite|proibido`,
    moment: `ainda|por enquanto|por agora|desta vez|dessa vez|hoje|aqui`,
    steering: `^não (?:use|faça|\\S+[ae])|quero|use|utilize|deveria|deve`,
    reported: `diz|escreveu|de acordo com|traduza`,
    pasted: `seguinte|aqui está|segue|diz|escreveu|saída|conteúdo`,
    cause: `causa raiz|(?:a causa|o problema|o erro|o bug|o motivo) (?:é|era|foi|está|estava)|causad[oa] por|acontece que|descobri que|falha(?:va)? porque`,
    insight: `^(?:entendi|interessante|encontrei|atenção)`,
    reason: `porque|pois|já que|devido a|por isso|para evitar`,
    behaviour: `apenas|somente|requer|espera|por padrão|na verdade|ignora|mas`,
    decision: `em vez d[eoa]|ao invés d[eoa]|decidi(?:mos)?|decisão|escolh(?:i|emos)|opt(?:ei|amos)|recomendo`,
    change: `substituí|alterei|removi|agora usa`,
    deadEnd: `não (?:funcion(?:a|ou|ava)|ajudou|resolveu|suporta|é suportad[oa])|sem (?:sucesso|efeito)|descart(?:ei|ado)`,
    open: `ainda (?:não|falta|precisa)|pendentes?|faltam?|próximos? passos?|não resolvido`,
    done: `corrigid[oa]|resolvid[oa]|implementad[oa]|concluíd[oa]|pronto`,
    narration: `vou|vamos|deixe-me|quer que`,
    guess: `talvez|provavelmente`,
    noise: `^(?:perfeito|ótimo)|com sucesso`,
    leaning: `^(?:isso|isto|por isso|mas|então|porém)`,
    not: `não|nunca|jamais|evite`,
    unless: `sem|a menos que`,
    rather: `em vez de|ao invés de`,
    choose: `use|usar|usamos|utilize`,
  },
};
