-- The shortcode {{< livefig name="NAME" settings="a=1&b=2" >}}, for figures that are built into figures/.

local function escape_attribute(text)
  return (text:gsub('[&"<]', { ["&"] = "&amp;", ['"'] = "&quot;", ["<"] = "&lt;" }))
end

return {
  livefig = function(_, options)
    if not quarto.doc.is_format("html:js") then
      return pandoc.Blocks({})
    end
    local figures_url = quarto.project.offset .. "/figures/"
    local name, settings = pandoc.utils.stringify(options.name), pandoc.utils.stringify(options.settings)
    local url = escape_attribute(figures_url .. name .. "/?" .. settings)
    local template = '<script src="%sembed.js"></script><live-fig src="%s"><a href="%s">Open the figure</a></live-fig>'
    return pandoc.RawBlock("html", template:format(figures_url, url, url))
  end,
}
