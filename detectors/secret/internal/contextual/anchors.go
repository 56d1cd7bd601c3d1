package contextual

type rule uint8

const (
	stemRule rule = iota
	secretRule
	callRule
	urlRule
	dsnRule
	oracleRule
	bearerRule
	basicRule
	cookieRule
	userFlagRule
	commandRule
	pipedRule
	positionalRule
	sqlplusRule
	sqlRule
	secureStringRule
	insertRule
	awsIDRule
)

var anchors = [...]struct {
	text string
	rule rule
}{
	{"key", stemRule},
	{"token", stemRule},
	{"secret", secretRule},
	{"pass", stemRule},
	{"pw", stemRule},
	{"psw", stemRule},
	{"psk", stemRule},
	{"auth", stemRule},
	{"cred", stemRule},
	{"api", stemRule},
	{"jwt", stemRule},
	{"salt", stemRule},
	{"pepper", stemRule},
	{"seed", stemRule},
	{"hmac(", callRule},
	{"hmac.new(", callRule},
	{"hmac256(", callRule},
	{"keyspec(", callRule},
	{"fernet(", callRule},
	{"signwith(", callRule},
	{"cookieparser(", callRule},
	{"cookiestore(", callRule},
	{"create_user(", callRule},
	{"bcrypt.", callRule},
	{"_pat", stemRule},
	{"login(", callRule},
	{"signin(", callRule},
	{"smtp(", callRule},
	{"userinfo(", callRule},
	{".basic(", callRule},
	{"connect(", callRule},
	{"connection(", callRule},
	{"client(", callRule},
	{"mysqli(", callRule},
	{"pdo(", callRule},
	{"-securestring ", secureStringRule},
	{"://", urlRule},
	{"@tcp(", dsnRule},
	{":thin:", oracleRule},
	{"bearer", bearerRule},
	{"basic ", basicRule},
	{"cookie:", cookieRule},
	{" -u", userFlagRule},
	{"-user", userFlagRule},
	{"mysql", commandRule},
	{"mariadb", commandRule},
	{"mongo", commandRule},
	{"sshpass", commandRule},
	{" login -", commandRule},
	{"redis-cli", commandRule},
	{"sqlcmd", commandRule},
	{"ldap", commandRule},
	{"cqlsh", commandRule},
	{"psexec", commandRule},
	{"mosquitto_", commandRule}, //nolint:misspell // The broker is spelt so.
	{"ipmitool", commandRule},
	{"zip -", commandRule},
	{"7z a", commandRule},
	{"7z x", commandRule},
	{"openssl enc", commandRule},
	{"chpasswd", pipedRule},
	{"sudo -s", pipedRule},
	{"--password-stdin", pipedRule},
	{" secret set ", pipedRule},
	{" secret put ", pipedRule},
	{" secret create ", pipedRule},
	{"htpasswd -", positionalRule},
	{"net user", positionalRule},
	{"ctl add_user", positionalRule},
	{"ctl change_password", positionalRule},
	{"sqlplus ", sqlplusRule},
	{"identified", sqlRule},
	{"insert into ", insertRule},
	{"akia", awsIDRule},
}

// Anchors returns the lower-case words that Visit must be told of, in whatever case they occur.
func Anchors() []string {
	list := make([]string, 0, len(anchors)+len(vendors))
	for _, anchor := range anchors {
		list = append(list, anchor.text)
	}
	return append(list, vendors[:]...)
}
