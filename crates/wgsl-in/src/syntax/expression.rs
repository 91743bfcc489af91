//! Parses expressions. WGSL has no full order of precedence: some operators never mix without parentheses.

use base::{Diagnostic, Handle, Result, Span, limits};

use super::number;
use super::parser::Parser;
use super::token::Kind;
use super::tree::{Binary, Expr, ExprKind, Expression, List, Unary};

/// A chain of one bitwise operator, or relations joined by either `&&` or `||`.
pub fn expression(p: &mut Parser) -> Result<Expr> {
    let first = unary(p)?;
    let Some(op) = operator(p) else { return Ok(first) };
    let whole = if matches!(op, Binary::And | Binary::Or | Binary::Xor) {
        chain(p, first, &[op], unary)?
    } else {
        let left = relational(p, first)?;
        match operator(p) {
            Some(op @ (Binary::LogicalAnd | Binary::LogicalOr)) => {
                chain(p, left, &[op], |p| unary(p).and_then(|first| relational(p, first)))?
            }
            _ => left,
        }
    };
    match operator(p) {
        Some(op) => Err(Diagnostic::error(
            p.span(),
            format!("`{}` needs parentheses to follow the operator before it", op.spelling()),
        )),
        None => Ok(whole),
    }
}

/// The binary operator that comes next, if any.
fn operator(p: &Parser) -> Option<Binary> {
    match p.peek() {
        Kind::Operator(op) => Some(op),
        // As in `a--b`.
        Kind::Decrement => Some(Binary::Sub),
        _ => None,
    }
}

/// Extends `left` for as long as one of `ops` follows, grouping to the left.
fn chain(p: &mut Parser, mut left: Expr, ops: &[Binary], operand: fn(&mut Parser) -> Result<Expr>) -> Result<Expr> {
    while let Some(op) = operator(p).filter(|op| ops.contains(op)) {
        left = binary(p, left, op, operand)?;
    }
    Ok(left)
}

fn binary(p: &mut Parser, left: Expr, op: Binary, operand: fn(&mut Parser) -> Result<Expr>) -> Result<Expr> {
    take_operator(p);
    let right = operand(p)?;
    node(p, ExprKind::Binary(op, left, right), p.tree[left].span)
}

/// Moves past one operator, which may be the first half of a `--`.
fn take_operator(p: &mut Parser) {
    if p.peek() == Kind::Decrement {
        p.split(Kind::Operator(Binary::Sub));
    } else {
        p.advance();
    }
}

/// At most one comparison. Like [`shift`], it is given its first unary expression, which has been parsed already.
fn relational(p: &mut Parser, first: Expr) -> Result<Expr> {
    let left = shift(p, first)?;
    match operator(p).filter(|op| op.is_comparison()) {
        Some(op) => binary(p, left, op, |p| unary(p).and_then(|first| shift(p, first))),
        None => Ok(left),
    }
}

/// One shift of unary expressions, or a sum of products.
fn shift(p: &mut Parser, first: Expr) -> Result<Expr> {
    const PRODUCTS: &[Binary] = &[Binary::Mul, Binary::Div, Binary::Rem];
    if let Some(op @ (Binary::ShiftLeft | Binary::ShiftRight)) = operator(p) {
        return binary(p, first, op, unary);
    }
    let left = chain(p, first, PRODUCTS, unary)?;
    chain(p, left, &[Binary::Add, Binary::Sub], |p| {
        unary(p).and_then(|first| chain(p, first, PRODUCTS, unary))
    })
}

/// Every level of an expression passes through here, so this is where the parser's recursion is limited.
pub fn unary(p: &mut Parser) -> Result<Expr> {
    let start = p.span();
    p.expression_depth += 1;
    limits::EXPRESSION_DEPTH.check(p.expression_depth, start)?;
    let op = match p.peek() {
        Kind::Operator(Binary::Sub) | Kind::Decrement => Some(Unary::Negate),
        Kind::Operator(Binary::And) => Some(Unary::AddressOf),
        Kind::Operator(Binary::Mul) => Some(Unary::Dereference),
        Kind::Bang => Some(Unary::Not),
        Kind::Tilde => Some(Unary::Complement),
        _ => None,
    };
    let result = match op {
        Some(op) => {
            take_operator(p);
            unary(p).and_then(|operand| node(p, ExprKind::Unary(op, operand), start))
        }
        None => primary(p).and_then(|base| postfix(p, base, start)),
    };
    p.expression_depth -= 1;
    result
}

/// Any members and indices after `base`.
fn postfix(p: &mut Parser, mut base: Expr, start: Span) -> Result<Expr> {
    loop {
        let kind = if p.eat(Kind::Dot) {
            ExprKind::Member(base, p.identifier()?.symbol)
        } else if p.eat(Kind::OpenBracket) {
            let index = expression(p)?;
            p.expect(Kind::CloseBracket, "`]`")?;
            ExprKind::Index(base, index)
        } else {
            return Ok(base);
        };
        base = node(p, kind, start)?;
    }
}

fn primary(p: &mut Parser) -> Result<Expr> {
    let start = p.span();
    let kind = match p.peek() {
        Kind::True | Kind::False => ExprKind::Literal((p.advance() == Kind::True).into()),
        Kind::Number => {
            p.advance();
            let text = p.text(start);
            number::parse(text).map_err(|fault| Diagnostic::error(start, format!("`{text}` {fault}")))?
        }
        Kind::OpenParen => {
            p.advance();
            let inner = expression(p)?;
            p.expect(Kind::CloseParen, "`)`")?;
            return Ok(inner);
        }
        Kind::Identifier(_) => {
            let callee = name(p)?;
            if !p.eat(Kind::OpenParen) {
                return Ok(callee);
            }
            ExprKind::Call(callee, list(p, Kind::CloseParen, expression)?)
        }
        _ => return Err(p.unexpected("an expression")),
    };
    node(p, kind, start)
}

/// An identifier with its template arguments, which is also how a type is written.
pub fn name(p: &mut Parser) -> Result<Expr> {
    let name = p.identifier()?;
    let arguments = template(p)?;
    let Some(local) = p.scopes.visible[name.symbol] else {
        // It is predeclared, or declared anywhere at module scope. The mentions decide the order of checking.
        p.tree.mentions.push(name);
        return node(p, ExprKind::Name(name.symbol, arguments), name.span);
    };
    p.index_use(name, p.scopes.spans[local.index()]);
    let fault = if !arguments.is_empty() {
        "takes no template arguments"
    } else if p.scopes.bypassed.iter().any(|locals| locals.contains(&local.index())) {
        "is used in `continuing`, but a `continue` skips its declaration"
    } else {
        return node(p, ExprKind::Local(local), name.span);
    };
    Err(Diagnostic::error(name.span, format!("`{}` {fault}", p.text(name.span))))
}

/// A name whose meaning comes from its place, so that no declaration hides it.
pub fn word(p: &mut Parser) -> Result<Expr> {
    let name = p.identifier()?;
    node(p, ExprKind::Name(name.symbol, List::default()), name.span)
}

/// Template arguments, if any follow. The lexer has told their brackets from comparisons.
pub fn template(p: &mut Parser) -> Result<List<Expr>> {
    if !p.eat(Kind::TemplateStart) {
        return Ok(List::default());
    }
    if p.peek() == Kind::TemplateEnd {
        return Err(p.unexpected("a template argument"));
    }
    list(p, Kind::TemplateEnd, expression)
}

/// Items between commas, up to `close`.
pub fn list(p: &mut Parser, close: Kind, item: fn(&mut Parser) -> Result<Expr>) -> Result<List<Expr>> {
    let mark = p.tree.arguments.begin();
    p.separated(close, |p| {
        let expr = item(p)?;
        p.tree.arguments.push(expr);
        Ok(())
    })?;
    Ok(p.tree.arguments.end(mark))
}

/// Adds an expression that began at `start`. Its depth is limited here, so that the checker may recurse freely.
fn node(p: &mut Parser, kind: ExprKind, start: Span) -> Result<Expr> {
    let tree = &p.tree;
    let deepest = |list: List<Expr>| tree[list].iter().map(|&expr| tree[expr].depth).max().unwrap_or(0);
    let depth = 1 + match kind {
        ExprKind::Literal(_) | ExprKind::Abstract(_) | ExprKind::Local(_) => 0,
        ExprKind::Name(_, arguments) => deepest(arguments),
        ExprKind::Call(callee, arguments) => tree[callee].depth.max(deepest(arguments)),
        ExprKind::Unary(_, operand) | ExprKind::Member(operand, _) => tree[operand].depth,
        // The checker goes along a chain of operators without recursing.
        ExprKind::Binary(_, left, right) if matches!(tree[left].kind, ExprKind::Binary(..)) => {
            (tree[left].depth - 1).max(tree[right].depth)
        }
        ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => tree[left].depth.max(tree[right].depth),
    };
    let span = p.since(start);
    limits::EXPRESSION_DEPTH.check(depth as usize, span)?;
    Ok(p.tree.expressions.push(Expression { kind, span, depth }))
}
