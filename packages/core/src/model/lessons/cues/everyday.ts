/** Words that come up in any software project, so that sharing one says little about sharing a subject. */
export const EVERYDAY = `add agent app apply approach ask back bad base best better big branch bug build call case change check claude clean
  clear code come command commit complete config content context continue correct create current data default delete detail different
  directory doc edit empty end error example exist expect explain fail feature field file find fine first fix folder follow format full
  function give good great handle happen help idea implement improve include info input issue item keep kind know last later leave line
  list little load local log long look lot main make many mean merge message method miss mode move name new next note number old open
  option order output overview part pass path place plan point possible pr problem process project provide pull push put question read
  readme ready real reason remove repo report request result return review right run say second seem send set show side similar simple small
  source start state status step stop string support system take talk task tell test text think time tool try two type understand update
  user value version view work write wrong
  able allow alternative auto available bit block class codebase compile copy couple day decide describe detect develop direct display easy
  enough entire everything exact extra false few final finish found future generate hard high id large least less level low match module
  nothing object original page people prefer previous print proceed propose proper quick rather recent reference relate release require
  rest rewrite save script section sense separate session setting setup short someone specific structure sub suggest summary tag true
  turn wait warning week whole word
  代码 代碼 文件 檔案 测试 測試 问题 問題 修改 功能 新增 错误 錯誤 帮我 確認 确认`;
