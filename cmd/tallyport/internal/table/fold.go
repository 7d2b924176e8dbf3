package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// simplified has the traditional characters of the words of trade, each before its simplified form.
var simplified = pairs(`
	倉仓 庫库 編编 碼码 號号 數数 單单 訂订 貨货 產产 態态 狀状 時时 間间 額额 幣币 種种 價价 類类 稱称 題题 標标 計计 總总 総总
	匯汇 彙汇 滙汇 場场 賣卖 買买 銷销 組组 對对 應应 關关 聯联 係系 統统 線线 網网 規规 條条 開开 結结 動动 優优 費费 務务 業业
	發发 運运 遞递 達达 簽签 確确 認认 審审 處处 備备 註注 裝装 個个 隻只 雙双 臺台 張张 實实 際际 現现 盤盘 點点 當当 餘余 鎖锁
	佔占 預预 購购 採采 憑凭 證证 報报 記记 錄录 創创 閉闭 敗败 續续 傭佣 轉转 帳账 賬账 還还 補补 償偿 賠赔 項项 選选 屬属 戶户
	頁页 萬万 圓圆 歐欧 鎊镑 韓韩 銖铢 則则 換换 廢废 棄弃 絕绝 攬揽 揀拣 檢检 驗验 儲储 區区 內内 請请 為为 無无 後后 會会 進进
	貼贴 積积 讓让 別别 稅税 損损 壞坏 殘残 凍冻 紙纸 舊旧 參参 從从 來来 與与 過过 異异 擱搁 暫暂 廠厂 機机 構构 舖铺 鋪铺 劃划
	質质 長长 蹤踪 郵邮 測测 級级 國国 簡简 亞亚 馬马 遜逊
`)

func pairs(text string) map[rune]rune {
	to := map[rune]rune{}
	for pair := range strings.FieldsSeq(text) {
		runes := []rune(pair)
		to[runes[0]] = runes[1]
	}
	return to
}

// plain returns text in lower case, with ordinary widths and simplified characters.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxLatin1 {
			r = cmp.Or(simplified[r], r)
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
}

// fold returns what counts in a header or a word: its plain letters and digits.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
			return r
		}
		return -1
	}, plain(name))
}

// A pattern is a header or a word of a layout, ready to be compared with folded text.
type pattern struct{ whole, starts []string }

func compile(names ...string) (p pattern) {
	for _, name := range names {
		for each := range strings.SplitSeq(name, " | ") {
			if strings.HasSuffix(each, "*") {
				p.starts = append(p.starts, fold(each))
			} else {
				p.whole = append(p.whole, fold(each))
			}
		}
	}
	return p
}

func (p pattern) matches(folded string) bool {
	return slices.Contains(p.whole, folded) || slices.ContainsFunc(p.starts, func(start string) bool { return strings.HasPrefix(folded, start) })
}

// Among reports whether a word is one of some, as layouts compare them.
func Among(word string, words []string) bool { return compile(words...).matches(fold(word)) }

// A WordSet is Among for words that every row is compared with.
type WordSet struct{ pattern }

// NewWordSet prepares the words.
func NewWordSet(words ...string) WordSet { return WordSet{compile(words...)} }

// Has reports whether a word is one of the set.
func (s WordSet) Has(word string) bool { return s.matches(fold(word)) }
