package redact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const (
	shortKey = "k7Rw2pXv9Tb4"
	longKey  = "k7Rw2pXv-9Tb4mQ8s_Ld3Yh6Nc1"
)

func guessing() *Secrets { return &Secrets{Rules: Rules{Guess: true}} }

func withKeys(text string) string {
	return strings.NewReplacer("$short", shortKey, "$long", longKey).Replace(text)
}

func TestSpellingsInText(t *testing.T) {
	for _, text := range []string{
		"password => «x», 'api_key' => '«a b»', token := \"«abc»\", [secret] => «x1»",
		`env["API_KEY"] = "«abc»"`,
		"<db><password>«a b»</password><user>ann</user><Token><![CDATA[«abc»]]></Token></db>",
		`<add key="DbPassword" value="«sesame-01»"/><input name="city" value="Brest-2026"/>`,
		"Server=db;Uid=ann;Pwd=«x»; DSN=a;PWD=«sesame»;Password={«a;b»};",
		"ann:«se/s@me»@tcp(db:3306)/shop and bob:«sesame-01»@db.example:5432/shop",
		"postgresql://ann:«p#ss/w?rd»@db/shop",
		"GET /v1?q=Brest&key=«abc123def456» failed",
		`got api_keys: ["«$short»", "«sesame-01»"] map[X-Api-Key:[«sesame-02»] Authorization:[Bearer «abc»]]`,
		`sent ["X-Api-Key","«x»"] and [('password', '«sesame-01»')]`,
		`login {"user": "ann", "pass": "«sesame»"}`,
		"Using API key: «sesame-01.» Bad token «$short» here",
		"Incorrect API key provided: «sesame-01»", "the password is «$short»",
		"connecting to https://a.example/s/«0b9c1d2e-3f40-4a5b-8c6d-7e8f9a0b1c2d»/mcp.",
		"POST https://a.example/weather-tools_v2/«$long»/send",
		"https://api.telegram.org/bot«123:abc»/getMe",
		`<wsse:Password Type="x">«sesame-01»</wsse:Password><input id="a" type="password" value="«sesame»">`,
		`api_key: str = "«sesame-01»"`, "**Password:** «sesame-01» and **API key**: `«sesame-02»`",
		"next=a%3Fuser%3Dann%26password%3D«sesame%2101»%26b", "{&quot;password&quot;:&quot;«sesame-01»&quot;}",
		"jdbc:oracle:thin:ann/«sesame»@db", "CREATE USER a IDENTIFIED BY '«sesame»'", "mysql -uroot -p«sesame» shop",
		"| user | ann-2026-a |\n| password | «sesame-01» |", "user\tann\npassword\t«sesame-01»",
		"https://a.example/?q=Brest&appid=«0123456789abcdef0123456789abcdef»",
		"[(b'host', b'a1.example'), (b'x-api-key', b'«sesame-01»')]",
		"- name: DB_PASSWORD\n  value: «sesame-01»\n- name: DB\n  value: shop-2026", "password:\n  «sesame-01»\nb: 1",
		"rejected MY_CREDS=«sesame»",
	} {
		before, want := cases(withKeys(text))
		secrets := guessing()
		if got := secrets.Text(before); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		} else if again := secrets.Text(got); again != got {
			t.Errorf("masking twice gives %s", again)
		}
	}
}

func TestLookAlikesStay(t *testing.T) {
	for _, text := range []string{
		`{"pass":true,"passed":12,"max_tokens":100,"compass":"north","tokens":["a","b"],"key":"PROJ-1234"}`,
		`{"pass":12,"PWD":"/home/ann","pair":["Accept","text/html"],"fields":["password","address_line1"]}`,
		`{"allow":["X-Api-Key","Content-Type","Authorization","Mcp-Session-Id"]}`,
		"pass: true pass=12 --- PASS: TestParse2 (0.1s) max_tokens => 5 PWD=C:\\Users",
		"<title>Password reset</title> usage: login <password> <token> then </br>",
		`required: ["password", "username"] secrets: [Object] token: [] in {"in":"x-api-key","name":"a"}`,
		"https://a.example/?key=name http://localhost:5173/@vite/client http://localhost:${port}/@id",
		"Authorization: Bearer ${TOKEN}",
		"https://a.example/o/r/commit/0123456789abcdef0123456789abcdef01234567 primary key: user_id",
		"mailto:ann@a.example:25 npm:left-pad@1.3.0 the token expired at 2026-10-01T10:00:00Z",
		"claude-3-5-sonnet-20241022-v2 s.toLocaleDateStringFormat; 0b9c1d2e-3f40-4a5b-8c6d-7e8f9a0b1c2d",
		"| token | string | the user's token |\n| max_tokens | 10000000 |\n**Password:** required",
		`mysql -p shop; mysql --port=3306 -P3306; <input type="password" value=""> ?appid=440`,
		"<Token kind=\"a\">identifier</Token> model: str = \"model-2026\" credit=12345678 secrets:\n  name: db-2026-a",
	} {
		if got := guessing().Text(text); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
	}
}

func TestValuesBelowTheirNames(t *testing.T) {
	before, want := cases("api_keys: [\n  '«sesame-01»',\n  '«sesame-02»'\n]\n  'build-2026'\n" +
		"password:\n  «sesame-03»\n  build-2027\n- name: DB_PASSWORD\n  value: «sesame-04»\n" +
		"- name: DB\n  value: shop-2026\nsecrets:\n  - «sesame-05»\n  - «sesame-06»\nmodels: [\n  'model-2026'\n]")
	secrets := guessing()
	var got []string
	for line := range strings.SplitSeq(before, "\n") {
		got = append(got, secrets.Line(line))
	}
	if strings.Join(got, "\n") != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestVariablesNamedLikeCredentials(t *testing.T) {
	var secrets Secrets
	secrets.LearnEnvironment([]string{
		"MY_CREDS=sesame-01", "DB_PW=sesame-02", "awsCreds=sesame-03", "CREDS_FILE=/etc/a.json", "CREDIT=limit-2026",
	})
	before, want := cases("«sesame-01» «sesame-02» «sesame-03» /etc/a.json limit-2026")
	if got := secrets.Text(before); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSpellingsInMessages(t *testing.T) {
	for _, message := range []string{
		`{"arguments":{"api_keys":["«a»"],"pass":"«x»","headers":[["X-Api-Key","«x»"]],"tokens":["«$short»"]}}`,
		`{"inputSchema":{"properties":{"api_key":{"type":"string","default":"«sesame-01»","examples":["«sesame-02»"]},` +
			`"model":{"default":"model-2026"},"max_tokens":{"default":100},"key":{"default":"column-01"}}}}`,
		`{"mimeType":"text/html","text":"<script>const apiKey = '«sesame-01»'; e.token=t1; a={password:'Password'}"}`,
		`{"description":"Pass api_key=«$short», or token: your-token"}`,
	} {
		before, want := cases(withKeys(message))
		if got := guessing().JSON(rawjson.Value(before)); string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestSpellingsInCommands(t *testing.T) {
	for _, command := range []string{
		"srv|--headers|X-API-Key|«abc»|--region|west",
		"srv|ann:«sesame»@tcp(db:3306)/shop|postgresql://ann:«p#ss»@db/shop",
		"srv|«$long»|https://a.example/weather-tools_v2/«$long»/mcp",
		`srv|--config|{"db":{"pass":"«sesame»"},"api_keys":["«a»"]}|--sort-keys|a.json|auth|login`,
	} {
		before, want := cases(withKeys(command))
		if got := strings.Join(new(Secrets).Command(strings.Split(before, "|")), "|"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestVendorsTokensAreKnownByTheirShapes(t *testing.T) {
	hex := strings.Repeat("0a1b2c3d4e5f6789", 4)
	for _, text := range []string{
		"use «dop_" + "v1_" + hex + "».", "«shp" + "at_" + hex[:32] + "»", "datadog = «" + hex[:40] + "» ",
		"https://a.example/«dapi" + hex[:32] + "»",
	} {
		before, want := cases(text)
		if got := guessing().Text(before); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, rule := range vendorRules() {
		if rule.pattern().MatchString("") || len(rule.Keywords) == 0 {
			t.Errorf("%s would match everywhere or nowhere", rule.ID)
		}
	}
}

func TestAKnownCredentialIsMaskedWhereverItRecurs(t *testing.T) {
	var secrets Secrets
	secrets.LearnEnvironment([]string{
		`HEADERS={"Authorization":"Bearer sesame-01","Version":"2026-07-28"}`, "AUTH=Bearer sesame-02",
		"DB=ann:sesame-03@tcp(db)/shop", "ODBC=Uid=ann;Pwd=sesame-04;", `SECRET=sesame"05&`, "API_KEYS=a," + longKey,
	})
	headers := secrets.RequestHeaders(map[string]string{
		"Mcp-Api-Key": "sesame-06", "Mcp-Name": "chart", "X-Acme": shortKey, "X-Version": "2026-07-28",
		"Cookie": "theme=dark; id=a1b2c3d4e5f6", "Authorization": "Basic YW5uOnNlc2FtZS0wNw==",
	})
	if headers["Mcp-Api-Key"] != Mask || headers["Mcp-Name"] != "chart" {
		t.Errorf("headers: %v", headers)
	}
	before, want := cases(withKeys(`["2026-07-28 «sesame-01» «sesame-02» «sesame-03» «sesame-04» «sesame-06»",` +
		`"«sesame-07» «$short» «$long» «a1b2c3d4e5f6» «sesame\"05&» «sesame\\\"05&» «sesame%2205%26»"]`))
	if got := secrets.JSON(rawjson.Value(before)); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheUsersSecretsOutlastAnyNumberOfOthers(t *testing.T) {
	var secrets Secrets
	secrets.LearnEnvironment([]string{"API_KEY=sesame-01", "TOKEN=01-overlap"})
	for i := range maxSecrets + 1 {
		secrets.hide(fmt.Sprintf("other-%06d", i))
	}
	got := secrets.JSON(rawjson.Value(fmt.Sprintf(`"sesame-01-overlap, other-%06d"`, maxSecrets)))
	if got != `"[redacted], [redacted]"` || len(secrets.known.all) > maxSecrets {
		t.Errorf("got %s with %d secrets", got, len(secrets.known.all))
	}
}

func TestAQuoteThatIsCutInsideASecret(t *testing.T) {
	secrets := guessing()
	secrets.Text("token=" + longKey)
	got := secrets.Quotes().Text(`It said "no ` + longKey[:6] + `…" and "other text…".`)
	if want := `It said "no [redacted]…" and "other text…".`; got != want {
		t.Errorf("got %s", got)
	}
}

// BenchmarkText holds texts that would make a careless search quadratic.
func BenchmarkText(b *testing.B) {
	for _, unit := range []string{
		"level: 6.1 m at noon. ", "0b9c1d2e-3f40-4a5b-8c6d-7e8f9a0b1c2d ", "token:[a ", "<token>a",
		"'token','a", "a:b@", "pass:a,",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					guessing().Text(text)
				}
			})
		}
	}
}
